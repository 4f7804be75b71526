"""The answer step's tools. Offers are picked by id, so nothing that a brain writes here can leave."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from agents.brains.protocol import OFFERS_PER_MESSAGE, Mail, Result
from agents.communication.effects import Effect, Settling, Staging
from agents.communication.tools import DONE, OUT_OF_ACTIONS, StepTools, checked_reason, refuse
from network import publishing, statements
from network.disclosure import Minimised
from network.models import Delivery, Message, Offer, Request, Sharing, User
from network.outbox import TOO_MANY_HELD

DAILY_LIMIT = "daily-limit"
DAY = timedelta(days=1)
# A hold can also end with its request, which does not unpark anything.
LOOK_AGAIN = timedelta(hours=1)

Leaving = tuple[Offer, Minimised]

_STILL_FREE_TO_LEAVE = """
    SELECT o.id, i.sharing FROM network_offer o JOIN network_input i ON i.id = o.input_id
    WHERE o.id = ANY(%s) AND NOT o.withdrawn AND EXISTS (SELECT FROM network_request WHERE id = %s AND state = 'open')
"""
_SENT_SINCE = """
    SELECT created_at FROM network_contribution WHERE author_id = %s AND interest_id = %s AND created_at > %s ORDER BY 1
"""


def hold_for(offer: Offer) -> str:
    if offer.input.sharing == Sharing.ASK:
        return Message.Hold.ASKED
    return Message.Hold.SENSITIVE if offer.sensitive else ""


def held_replies(user_id: UUID) -> int:
    roles = [Message.Role.REPLY, Message.Role.AMBIENT]
    return Message.objects.filter(author=user_id, state=Message.State.HELD, role__in=roles).count()


@dataclass(kw_only=True)
class OffersPost(Effect):
    request: Request
    offers: list[Leaving]
    never_share: list[str]

    is_action = True

    def apply(self, settling: Settling) -> bool:
        staged = {offer.pk: offer.input.sharing for offer, _ in self.offers}
        if (
            dict(statements.run(_STILL_FREE_TO_LEAVE, list(staged), self.request.pk)) != staged
            or not settling.reaches(self.request.user_id)
            or settling.never_share != self.never_share
        ):
            return False
        # What is free to leave does not wait for what needs approval, and each of those is approved by itself.
        if free := [leaving for leaving in self.offers if not hold_for(leaving[0])]:
            publishing.post_offers(settling.mailboxes, request=self.request, offers=free, hold="")
        for offer, words in self.offers:
            if hold := hold_for(offer):
                publishing.post_offers(settling.mailboxes, request=self.request, offers=[(offer, words)], hold=hold)
        return True


@dataclass(kw_only=True)
class RestWaits(Effect):
    reason: str
    until: datetime

    def apply(self, settling: Settling) -> bool:
        if self.reason == TOO_MANY_HELD and held_replies(settling.user_id) < settings.LUCID_HELD_REPLIES:
            return False
        settling.park(self.deliveries, reason=self.reason, until=self.until)
        return True


class OfferTools(StepTools):
    offered = ("read_available_messages", "post_shared_message", "finish_without_action")

    def __init__(
        self, staging: Staging, *, user: User, deliveries: list[int], request: Request, offers: list[Leaving]
    ) -> None:
        super().__init__(staging, [Mail(str(request.event_id), "request", request.text)])
        self._user, self._deliveries, self._request = user, deliveries, request
        self._unsent = {str(offer.pk): (offer, words) for offer, words in offers}
        self._sent: list[Offer] = []
        self._waits: RestWaits | None = None
        self._more_to_send = False
        self._reason = ""

    def post_shared_message(self, *, text: str = "", offer_ids: Sequence[str] = ()) -> Result:
        chosen = list(dict.fromkeys(offer_ids))
        if self._reason:
            return refuse("This request has already been decided.")
        if text:
            return refuse("A reply takes offer ids, never text.")
        if not 1 <= len(chosen) <= OFFERS_PER_MESSAGE:
            return refuse(f"Give from 1 to {OFFERS_PER_MESSAGE} offer ids.")
        if any(pk not in self._unsent for pk in chosen):
            return refuse("Only the offers shown in this step can be sent, and each only once.")
        if not self._staging.actions_left:
            self._more_to_send = True
            self._finish("out-of-actions")
            return OUT_OF_ACTIONS
        if leaving := self._within_limits([self._unsent.pop(pk) for pk in chosen]):
            self._sent += [offer for offer, _ in leaving]
            self._staging.add(
                OffersPost(
                    deliveries=self._deliveries,
                    peers={self._request.user_id},
                    request=self._request,
                    offers=leaving,
                    never_share=self._user.never_share,
                )
            )
        self.outcome = self._sent_outcome() if self._sent else "parked"
        # A brain that had room for another offer has no more. One that filled its last action may have.
        may_have_more = len(chosen) == OFFERS_PER_MESSAGE and bool(self._unsent)
        self._more_to_send = may_have_more and not self._staging.actions_left
        self.finished = not may_have_more or self._more_to_send
        return DONE if leaving else Result(ok=True, detail="A limit has been reached, so these will wait.")

    def finish_without_action(self, *, reason: str, message_ids: Sequence[str] = ()) -> Result:
        if isinstance(checked := checked_reason(reason), Result):
            return checked
        self._reason = checked
        self._finish(self.outcome or checked)
        return DONE

    def conclude(self) -> None:
        """Not a brain's tool. Gives the request its outcome, unless something of the answer is still to come."""
        if self._more_to_send:
            return
        if self._waits:
            self._staging.add(self._waits)
        elif self._sent:
            self._staging.handle(self._deliveries, self._sent_outcome())
        else:
            self._staging.handle(self._deliveries, Delivery.Outcome.NO_ACTION, self._reason)

    def _sent_outcome(self) -> Delivery.Outcome:
        return Delivery.Outcome.HELD if all(hold_for(offer) for offer in self._sent) else Delivery.Outcome.SENT

    def _within_limits(self, chosen: list[Leaving]) -> list[Leaving]:
        now = timezone.now()
        recent = statements.run(_SENT_SINCE, self._user.pk, self._request.interest_id, now - DAY)
        today = [sent_at for (sent_at,) in recent] + [now] * len(self._sent)
        may_hold = settings.LUCID_HELD_REPLIES - self._held() if any(hold_for(offer) for offer, _ in chosen) else 0
        allowed: list[Leaving] = []
        for offer, words in chosen:
            if len(today) >= settings.LUCID_CONTRIBUTIONS_PER_DAY:
                self._waits = RestWaits(deliveries=self._deliveries, reason=DAILY_LIMIT, until=today[0] + DAY)
            elif hold_for(offer) and may_hold <= 0:
                self._waits = RestWaits(deliveries=self._deliveries, reason=TOO_MANY_HELD, until=now + LOOK_AGAIN)
            else:
                allowed.append((offer, words))
                today.append(now)
                may_hold -= bool(hold_for(offer))
        return allowed

    def _held(self) -> int:
        posts = [effect for effect in self._staging.effects if isinstance(effect, OffersPost)]
        return held_replies(self._user.pk) + sum(bool(hold_for(offer)) for post in posts for offer, _ in post.offers)
