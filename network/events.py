"""Idempotency keys and erasure, the two things that look back into the event log."""

import hashlib
from typing import Any
from uuid import UUID

from django.db.models import Case, CharField, Q, QuerySet, When
from django.db.models.expressions import RawSQL

from network.models import Event, User
from network.refusals import Conflict

ERASED = "erased:"


def first_use(
    *, user: User, key: str, kind: str, text: str, payload: dict[str, Any], subject: UUID | None = None
) -> Event | None:
    """The event that this key already made, if any. Call it under the user's mailbox lock."""
    event = Event.objects.filter(author=user, key__in=[key, _erased(key)]).first() if key else None
    if event is None:
        return None
    if (event.kind, event.text, event.payload) != (kind, text, payload) or subject not in (None, event.subject):
        raise Conflict("This key was already used for something else, or for something since deleted.", field="key")
    return event


def blank(events: QuerySet[Event]) -> None:
    """A key is its author's words too. Its digest stays, so that a late retry cannot bring the deleted thing back."""
    digest = RawSQL("%s || encode(sha256(convert_to(key, 'UTF8')), 'hex')", [ERASED], output_field=CharField())
    events.update(
        text="", payload={}, key=Case(When(Q(key="") | Q(key__startswith=ERASED), then="key"), default=digest)
    )


def _erased(key: str) -> str:
    return ERASED + hashlib.sha256(key.encode()).hexdigest()
