"""An answer is an ordinary input, whose offers also go straight to the request that it was written for."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from discovery.appeals.models import Showing
from discovery.appeals.showings import BATCH, open_showings
from network import nearest, offers, publishing
from network.blocks import blocked_peers
from network.disclosure import minimise, strike_terms
from network.inputs import add_input
from network.mailboxes import Mailboxes, acting_as, locked
from network.models import Contribution, Delivery, Input, Message, Offer, Request, Sharing, User
from network.refusals import Conflict
from network.texts import clean_text

ORIGIN = "appeal"
OFFERS_PER_MESSAGE = 3
DAY = timedelta(days=1)


def answer_showing(*, showing: Showing, text: str) -> tuple[Input, bool]:
    """Returns the input, and whether it is new. The same answer again changes nothing."""
    text = clean_text(text, field="text", limit=settings.LUCID_MAX_MESSAGE)
    with acting_as(showing.user) as mailboxes:
        showing.refresh_from_db()
        user = User.objects.get(pk=showing.user_id)
        if showing.state == Showing.State.ANSWERED:
            if showing.answer and showing.answer.text == text:
                return showing.answer, False
            raise Conflict("You have already answered this. You can tell your agent more at any time.")
        if not open_showings(viewer=user).filter(pk=showing.pk).exists():
            raise Conflict("This is no longer being asked. You can still tell your agent, for whoever asks next.")
        # Someone who shares nothing by default has written this to be sent, so they are asked.
        sharing = Sharing.AUTO if user.sharing == Sharing.AUTO else Sharing.ASK
        showing.answer, _ = add_input(mailboxes, user=user, text=text, sharing=sharing, origin=ORIGIN)
        showing.state, showing.forward_at = Showing.State.ANSWERED, timezone.now()
        showing.save()
        return showing.answer, True


def written_for_their_request(contributions: Iterable[Contribution]) -> set[UUID]:
    """For the review step: those that a person wrote after reading this interest's request."""
    among = Contribution.objects.filter(pk__in=[one.pk for one in contributions])
    return set(among.filter(offer__input__showing__request__interest_id=F("interest_id")).values_list("pk", flat=True))


def forward_due_answers() -> None:
    due = Showing.objects.filter(forward_at__lte=timezone.now()).select_related("request", "answer__user")
    for showing in due.order_by("forward_at")[:BATCH]:
        spare = _spare_offer(showing.answer) if showing.answer else None
        with locked(showing.user_id, showing.request.user_id) as mailboxes:
            if current := Showing.objects.filter(pk=showing.pk).exclude(forward_at=None).first():
                current.forward_at = _forward(mailboxes, current, spare)
                current.save(update_fields=["forward_at"])


def _spare_offer(answer: Input) -> Offer | None:
    """A brain makes no offer of "Have you tried the print shop?", which out of context only asks. The gate decides."""
    if answer.sharing == Sharing.NEVER or _is_being_prepared(answer) or answer.offers.exists():
        return None
    user = answer.user
    (words,) = minimise([answer.text], purpose="offer", never_share=user.never_share, own_name=user.display_name)
    removed = publishing.as_json(words.removed)
    return Offer(user=user, input=answer, text=words.text, removed=removed, sensitive=words.sensitive)


def _is_being_prepared(answer: Input) -> bool:
    waiting = [Delivery.Outcome.UNREAD, Delivery.Outcome.SET_ASIDE]
    return Delivery.objects.filter(event=answer.event_id, outcome__in=waiting).exists()


def _forward(mailboxes: Mailboxes, showing: Showing, spare: Offer | None) -> datetime | None:
    """Returns when to try again, if it is not over."""
    answer, asked, now = showing.answer, showing.request, timezone.now()
    request = Request.objects.filter(interest_id=asked.interest_id, text=asked.text, state=Request.State.OPEN).first()
    if not answer or not request or answer.sharing == Sharing.NEVER or asked.user_id in blocked_peers(answer.user_id):
        return None
    # A running wake may have staged these very offers. One that starts later will see that they have gone.
    busy = mailboxes[answer.user_id].execution_id or _is_being_prepared(answer)
    if busy or not mailboxes.is_active(answer.user_id) or not mailboxes.is_active(request.user_id):
        return now + min((now - answer.created_at) / 10, timedelta(minutes=10))
    if not answer.offers.exists():
        if spare is None or spare.input.event_id != answer.event_id:
            return now
        offers.store([spare] if spare.text else [])
    return _post(mailboxes, answer, request)


def _post(mailboxes: Mailboxes, answer: Input, request: Request) -> datetime | None:
    unsent = answer.offers.filter(withdrawn=False).exclude(pk__in=nearest.spent_offers(request))
    struck = [(offer, strike_terms(offer.text, answer.user.never_share)) for offer in unsent.order_by("position")]
    leaving = [(offer, words) for offer, words in struck if words.text]
    today = Contribution.objects.filter(
        author=answer.user_id, interest_id=request.interest_id, created_at__gt=timezone.now() - DAY
    )
    room = max(settings.LUCID_CONTRIBUTIONS_PER_DAY - today.count(), 0)
    free = []
    for offer, words in leaving[:room]:
        if answer.sharing == Sharing.ASK or offer.sensitive:
            hold = Message.Hold.ASKED if answer.sharing == Sharing.ASK else Message.Hold.SENSITIVE
            publishing.post_offers(mailboxes, request=request, offers=[(offer, words)], hold=hold)
        else:
            free.append((offer, words))
    for start in range(0, len(free), OFFERS_PER_MESSAGE):
        publishing.post_offers(mailboxes, request=request, offers=free[start : start + OFFERS_PER_MESSAGE], hold="")
    return today.earliest("created_at").created_at + DAY if leaving[room:] else None
