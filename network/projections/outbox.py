"""Every word that left or waits. Nothing here says who received it, or what they made of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.core.paginator import Page
from django.db.models import Q, QuerySet
from django.utils import timezone

from network.models import Message, Request, User
from network.outbox import own_messages, state_of
from network.projections.listing import containing, page_of

_ROLES = {"request": "Your request", "reply": "Your reply", "ambient": "Your reply", "direct": "Your direct message"}
_STATES = {"held": "Waiting", "sent": "Sent", "declined": "Declined, never left", "expired": "Expired, never left"}


@dataclass(frozen=True)
class MessageView:
    id: UUID
    what: str
    state: str
    text: str
    removed: tuple[dict[str, str], ...]
    answers: str  # a peer's nameless request
    interest_id: UUID | None  # the author's own, for a request
    why_held: str
    can_withdraw: bool
    created_at: datetime
    expires_at: datetime | None


def held_messages(*, viewer: User) -> QuerySet[Message]:
    return _messages(viewer).filter(_waiting())


def list_past_messages(*, viewer: User, search: str = "", number: str | None = None) -> Page[MessageView]:
    return page_of(_messages(viewer).exclude(_waiting()).filter(containing(search, "text")), number, describe_messages)


def describe_messages(messages: Iterable[Message]) -> list[MessageView]:
    return [_view(message) for message in messages]


def _messages(viewer: User) -> QuerySet[Message]:
    return own_messages(viewer=viewer).select_related("request").defer("request__vector")


def _waiting() -> Q:
    return Q(state=Message.State.HELD, expires_at__gt=timezone.now())


def _view(message: Message) -> MessageView:
    request, is_request, state = message.request, message.role == Message.Role.REQUEST, state_of(message)
    replaced = is_request and request is not None and request.state == Request.State.REPLACED
    withdrawn = "Sent, then withdrawn" if message.event_id else "Withdrawn, never left"
    return MessageView(
        id=message.pk,
        what=_ROLES[message.role],
        state="Sent, since replaced" if replaced else _STATES.get(state, withdrawn),
        text=message.text,
        removed=tuple(message.removed),
        answers=request.text if request and not is_request else "",
        interest_id=message.subject if is_request else None,
        why_held=str(message.get_hold_display()),
        can_withdraw=state == Message.State.SENT and not replaced,
        created_at=message.created_at,
        expires_at=message.expires_at,
    )
