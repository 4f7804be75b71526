"""Storing, rewording, withdrawing and erasing offers. All of it happens under their owner's mailbox lock."""

from collections.abc import Sequence
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from network import queue
from network.mailboxes import acting_as
from network.models import Contribution, Message, Offer, User
from network.refusals import Conflict
from network.texts import clean_text

BETWEEN_OFFERS = "\n\n"
MATCH_BATCH = 50


def own_offer(*, viewer: User, offer_id: object) -> Offer:
    return get_object_or_404(Offer, user=viewer, pk=offer_id)


def store(offers: Sequence[Offer]) -> None:
    Offer.objects.bulk_create(offers)
    match_later([offer.pk for offer in offers])


def match_later(offer_ids: Sequence[UUID]) -> None:
    for start in range(0, len(offer_ids), MATCH_BATCH):
        batch = [str(pk) for pk in offer_ids[start : start + MATCH_BATCH]]
        queue.send_after_commit("network.match_offers", batch, queue=queue.BULK)


def reword_offer(*, offer: Offer, text: str) -> Offer:
    """The author's own wording stands as written, which is how a word that the gate removed is restored."""
    text = clean_text(text, field="text", limit=settings.LUCID_MAX_MESSAGE)
    with acting_as(offer.user):
        current = Offer.objects.filter(pk=offer.pk, withdrawn=False)
        if not current.exists():
            raise Conflict("This offer has been withdrawn or replaced.")
        if text == offer.text:
            return offer
        withdraw(current)
        reworded = Offer(
            user=offer.user,
            input_id=offer.input_id,
            position=offer.position,
            text=text,
            removed=[removal for removal in offer.removed if removal["text"] not in text],
            sensitive=offer.sensitive,
        )
        store([reworded])
        return reworded


def withdraw_offer(*, offer: Offer) -> None:
    with acting_as(offer.user):
        withdraw(Offer.objects.filter(pk=offer.pk))


def withdraw(offers: QuerySet[Offer]) -> None:
    """They match nothing more, and copies that have left but are not yet in a finding will never be."""
    copies = Contribution.objects.filter(offer__in=offers)
    Message.objects.filter(contributions__in=copies, state=Message.State.HELD).update(state=Message.State.WITHDRAWN)
    recall(copies)
    offers.update(withdrawn=True, vector=None)


def recall(contributions: QuerySet[Contribution]) -> None:
    """A settlement that cites a contribution holds its author's mailbox too, so it cannot cross with this."""
    contributions.exclude(outcome=Contribution.Outcome.CITED).update(
        outcome=Contribution.Outcome.SKIPPED, reason="withdrawn"
    )


def erase(offers: QuerySet[Offer]) -> None:
    """Take their words out of every copy. A finding that already cites one keeps a copy of its own."""
    withdraw(offers)
    copies = Contribution.objects.filter(offer__in=offers)
    messages = list(Message.objects.filter(contributions__in=copies).distinct())
    copies.update(text="")
    erased = (
        [removal for removed in offers.values_list("removed", flat=True) for removal in removed] if messages else []
    )
    for message in messages:
        remaining = message.contributions.exclude(text="").order_by("position").values_list("text", flat=True)
        message.text = BETWEEN_OFFERS.join(remaining)
        message.removed = [removal for removal in message.removed if message.text and removal not in erased]
        message.save(update_fields=["text", "removed"])
