"""Idempotency keys and erasure, the two things that look back into the event log."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from network.models import Event, User
from network.refusals import Conflict


def first_use(
    *, user: User, key: str, kind: str, text: str, payload: dict[str, Any], subject: UUID | None = None
) -> Event | None:
    """The event that this key already made, if any. Call it under the user's mailbox lock."""
    event = Event.objects.filter(author=user, key=key).first() if key else None
    if event is None:
        return None
    if (event.kind, event.text, event.payload) != (kind, text, payload) or subject not in (None, event.subject):
        raise Conflict("This key was already used for something else, or for something since deleted.", field="key")
    return event


def blank(events: QuerySet[Event]) -> None:
    events.update(text="", payload={})
