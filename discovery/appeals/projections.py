"""Showings as the person who was shown them sees them: the published words, and no id of the asker's."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from discovery.appeals.models import Showing
from network.models import Contribution, Message, Request
from network.outbox import state_of

EXPLANATIONS = {
    "shown": "",
    "passed": "You said that this is not for you.",
    "preparing": "Thank you. Your agent has yet to check your answer for private details and pass it on.",
    "held": "Your answer waits for your approval in the outbox. It has not left.",
    "sent": "Thank you. This is what left, under your name.",
    "not-sent": "Nothing of your answer is with the person who asked.",
}


@dataclass(frozen=True)
class ShowingView:
    id: UUID
    text: str
    state: str  # a key of EXPLANATIONS
    explanation: str
    input_id: UUID | None
    sent: str
    removed: tuple[dict[str, str], ...]
    created_at: datetime


def describe_showings(showings: Iterable[Showing]) -> list[ShowingView]:
    if not (showings := list(showings)):
        return []
    asked = Request.objects.filter(pk__in=[one.request_id for one in showings]).only("text", "interest_id").in_bulk()
    copies = Contribution.objects.filter(offer__input__in=[one.answer_id for one in showings if one.answer_id])
    by_answer = defaultdict(list)
    for copy in copies.select_related("message", "offer").defer("offer__vector").order_by("created_at"):
        assert copy.offer
        assert copy.message
        by_answer[copy.offer.input_id, copy.interest_id].append(copy.message)
    views = []
    for showing in showings:
        request = asked[showing.request_id]
        messages = list(dict.fromkeys(by_answer[showing.answer_id, request.interest_id])) if showing.answer_id else []
        sent = [message for message in messages if message.state == Message.State.SENT]
        state = _state(showing, {state_of(message) for message in messages})
        views.append(
            ShowingView(
                id=showing.pk,
                text=request.text,
                state=state,
                explanation=EXPLANATIONS[state],
                input_id=showing.answer_id,
                sent="\n\n".join(message.text for message in sent),
                removed=tuple(removal for message in sent for removal in message.removed),
                created_at=showing.created_at,
            )
        )
    return views


def _state(showing: Showing, states: set[str]) -> str:
    if showing.state != Showing.State.ANSWERED:
        return showing.state
    if Message.State.HELD in states:
        return "held"
    if Message.State.SENT in states:
        return "sent"
    return "preparing" if showing.forward_at else "not-sent"
