"""What became of a user's own turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from discovery.introductions.models import Turn
from network.models import Delivery, Message
from network.outbox import state_of


class Fate(StrEnum):
    """The last five are the outbox's states."""

    PREPARING = "preparing"
    FAILED = "failed"
    NOT_SENT = "not-sent"
    HELD = "held"
    SENT = "sent"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    EXPIRED = "expired"

    @classmethod
    def standing(cls) -> tuple["Fate", ...]:
        """It has left, or still may."""
        return cls.PREPARING, cls.FAILED, cls.HELD, cls.SENT


EXPLANATIONS = {
    Fate.PREPARING: "Your agent has yet to check this for private details. It has not left.",
    Fate.FAILED: "Your agent could not finish with this, so it has not left. You can retry it under Activity.",
    Fate.NOT_SENT: "Nothing could be sent. If it was all private details, try other words.",
    Fate.HELD: "Its subject is personal, so it waits for your approval. It has not left.",
    Fate.SENT: "This is what left.",
    Fate.DECLINED: "You chose not to send this.",
    Fate.WITHDRAWN: "You took this back.",
    Fate.EXPIRED: "This was not approved in time, and never left.",
}


@dataclass(frozen=True)
class Outcome:
    fate: Fate
    message: Message | None = None


def fates_of(turns: Sequence[Turn]) -> dict[UUID, Outcome]:
    events = [turn.event_id for turn in turns]
    # Deliveries first: a wake that settles between the two reads must not look as if it had sent nothing.
    outcomes = dict(Delivery.objects.filter(event__in=events).values_list("event", "outcome"))
    messages = {one.cause: one for one in Message.objects.filter(cause__in=events, role=Message.Role.DIRECT)}
    waiting: dict[str, Fate] = {Delivery.Outcome.UNREAD: Fate.PREPARING, Delivery.Outcome.SET_ASIDE: Fate.FAILED}
    return {
        turn.pk: Outcome(Fate(state_of(message)), message)
        if (message := messages.get(turn.event_id))
        else Outcome(waiting.get(outcomes.get(turn.event_id, ""), Fate.NOT_SENT))
        for turn in turns
    }
