"""The tools that send free text, a request or a direct message. Both put it through the disclosure gate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal
from uuid import UUID

from django.conf import settings

from agents.brains.materials import Ask
from agents.brains.protocol import Mail, Reason, Result
from agents.communication.effects import Effect, Settling, Staging
from agents.communication.tools import DONE, OUT_OF_ACTIONS, StepTools, checked_reason, checked_text, refuse
from discovery.models import Interest
from network import publishing
from network.disclosure import Minimised, Removal, minimise, strike_terms
from network.models import Delivery, Event, Message, Sharing, User


@dataclass(kw_only=True)
class WordsPost(Effect):
    cause: Event
    words: Minimised
    hold: str
    never_share: list[str]
    recipient_id: UUID | None

    is_action = True

    def apply(self, settling: Settling) -> bool:
        if settling.never_share != self.never_share or (
            self.recipient_id and self.recipient_id not in settling.mailboxes
        ):
            return False
        publishing.post_words(
            settling.mailboxes, cause=self.cause, words=self.words, hold=self.hold, recipient_id=self.recipient_id
        )
        return True


class WordsTools(StepTools):
    def __init__(self, staging: Staging, *, user: User, delivery: Delivery, mail: Mail) -> None:
        super().__init__(staging, [mail])
        self._user, self._delivery = user, delivery

    def finish_without_action(self, *, reason: str, message_ids: Sequence[str] = ()) -> Result:
        if self.finished:
            return refuse("This has already been decided.")
        if isinstance(checked := checked_reason(reason), Result):
            return checked
        self._staging.handle([self._delivery.pk], Delivery.Outcome.NO_ACTION, checked)
        self._finish(checked)
        return DONE

    def _gate(self, text: str, purpose: Literal["request", "direct"]) -> Minimised:
        user = self._user
        return minimise([text], purpose=purpose, never_share=user.never_share, own_name=user.display_name)[0]

    def _post(self, words: Minimised, hold: str, recipient_id: UUID | None = None) -> Result:
        if self.finished:
            return refuse("This has already been decided.")
        if not words.text:
            self.finish_without_action(reason=Reason.NOTHING_TO_SHARE)
            return Result(ok=True, detail="Nothing was left once private details were removed, so nothing was sent.")
        if not self._staging.actions_left:
            return OUT_OF_ACTIONS
        deliveries = [self._delivery.pk]
        self._staging.add(
            WordsPost(
                deliveries=deliveries,
                peers={recipient_id} if recipient_id else set(),
                cause=self._delivery.event,
                words=words,
                hold=hold,
                never_share=self._user.never_share,
                recipient_id=recipient_id,
            )
        )
        outcome = Delivery.Outcome.HELD if hold else Delivery.Outcome.SENT
        self._staging.handle(deliveries, outcome)
        self._finish(outcome)
        return Result(ok=True, detail="Held for the user's approval." if hold else "Sent.")


class RequestTools(WordsTools):
    offered = ("read_available_messages", "post_shared_message", "finish_without_action")

    def __init__(
        self,
        staging: Staging,
        *,
        user: User,
        delivery: Delivery,
        interest: Interest,
        material: Ask,
        last: Message | None,
    ) -> None:
        super().__init__(staging, user=user, delivery=delivery, mail=Mail(str(interest.pk), "interest", interest.text))
        self._interest, self._material, self._last = interest, material, last
        self._usual_hold = Message.Hold.ASKED if interest.sharing == Sharing.ASK else ""

    def post_shared_message(self, *, text: str = "", offer_ids: Sequence[str] = ()) -> Result:
        if offer_ids:
            return refuse("A request is text, and takes no offers.")
        if isinstance(checked := checked_text(text, limit=settings.LUCID_MAX_INTEREST), Result):
            return checked
        if self._last and checked == self._last.text:
            words = strike_terms(checked, self._user.never_share)
            removed = (*(Removal(**removal) for removal in self._last.removed), *words.removed)
            return self._post(replace(words, removed=removed), self._usual_hold)
        words = self._gate(checked, "request")
        # Whatever a brain writes after seeing the note may carry guidance or a peer's words.
        if self._material.note:
            return self._post(words, Message.Hold.FROM_NOTE)
        # A brain's paraphrase does not make a personal subject less so.
        sensitive = words.sensitive or (
            checked != self._interest.text and self._gate(self._interest.text, "request").sensitive
        )
        return self._post(words, Message.Hold.SENSITIVE if sensitive else self._usual_hold)

    def post_own_wording(self) -> Result:
        """Not a brain's tool. Words that the user wrote for sending count as approved, bar their never-share terms."""
        return self._post(strike_terms(self._interest.wording, self._user.never_share), self._usual_hold)


class DirectTools(WordsTools):
    def __init__(self, staging: Staging, *, user: User, delivery: Delivery, met: UUID | None) -> None:
        mail = Mail(str(delivery.event_id), "words", delivery.event.text)
        super().__init__(staging, user=user, delivery=delivery, mail=mail)
        self._met = met
        self.offered = ("read_available_messages", *(["send_direct_message"] if met else []), "finish_without_action")

    def send_direct_message(self, *, peer_id: str, text: str) -> Result:
        if self._met is None or peer_id != str(self._met):
            return refuse("A direct message can go only to a peer who has been met.")
        if isinstance(checked := checked_text(text, limit=settings.LUCID_MAX_MESSAGE), Result):
            return checked
        words = self._gate(checked, "direct")
        return self._post(words, Message.Hold.SENSITIVE if words.sensitive else "", self._met)
