"""Reads new inputs and no peer's text. Has no tools: what the brain returns goes to the gate."""

from dataclasses import dataclass
from uuid import UUID

from agents.brains.materials import Prepare
from agents.brains.protocol import BrainError, Reason
from agents.communication.effects import Effect, Settling
from agents.steps.context import Context
from network import offers
from network.disclosure import minimise
from network.encoder import encode, encoder_name
from network.mailboxes import unread
from network.matching import unmatched_offers
from network.models import Delivery, Offer
from network.passages import split_passages
from network.publishing import as_json

# A step takes whole inputs until it has this many characters. A person's own save may have to wait for one such step.
CHARACTERS = 3500


@dataclass(kw_only=True)
class Prepared(Effect):
    offers: list[Offer]

    def apply(self, settling: Settling) -> bool:
        # Editing or deleting an input closes its delivery, so these are offers of inputs as they still stand.
        Offer.objects.bulk_create(self.offers)
        # Matching waits for the last of a backlog: the offers become searchable sooner, and a request that many of
        # them are near is delivered once.
        if not unread(settling.user_id).filter(lane=Delivery.Lane.INPUT).exclude(pk__in=self.deliveries).exists():
            offers.match_later(list(unmatched_offers().filter(user=settling.user_id).values_list("pk", flat=True)))
        return True


def run(context: Context, deliveries: list[Delivery]) -> str:
    passages: list[tuple[Delivery, int, str]] = []
    taken = []
    for delivery in deliveries:
        if sum(len(text) for *_, text in passages) < CHARACTERS:
            taken.append(delivery)
            passages += [(delivery, place, text) for place, text in enumerate(split_passages(delivery.event.text))]
    drafts = context.brain.prepare(Prepare(tuple(text for _, _, text in passages)))
    if len(drafts) != len(passages):
        raise BrainError("wrong-number-of-offers")
    made = _gate(context, [(*passage, draft) for passage, draft in zip(passages, drafts, strict=True) if draft.strip()])
    context.staging.add(Prepared(deliveries=[delivery.pk for delivery in taken], offers=made))
    offered: set[UUID | None] = {offer.input_id for offer in made}
    for delivery in taken:
        if delivery.event.subject in offered:
            context.staging.handle([delivery.pk], Delivery.Outcome.PREPARED)
        else:
            context.staging.handle([delivery.pk], Delivery.Outcome.NO_ACTION, Reason.NOTHING_TO_SHARE)
    return Delivery.Outcome.PREPARED


def _gate(context: Context, drafts: list[tuple[Delivery, int, str, str]]) -> list[Offer]:
    user = context.user
    # A passage that the brain reworded is gated too: a paraphrase does not make a personal subject less so.
    texts = list(dict.fromkeys(text for *_, passage, draft in drafts for text in (draft, passage)))
    minimised = minimise(texts, purpose="offer", never_share=user.never_share, own_name=user.display_name)
    gated = dict(zip(texts, minimised, strict=True))
    made = [
        Offer(
            user=user,
            input_id=delivery.event.subject,
            position=place,
            text=gated[draft].text,
            removed=as_json(list(dict.fromkeys((*gated[passage].removed, *gated[draft].removed)))),
            sensitive=gated[draft].sensitive or gated[passage].sensitive,
            encoder=encoder_name(),
        )
        for delivery, place, passage, draft in drafts
        if gated[draft].text and delivery.event.subject
    ]
    for offer, vector in zip(made, encode([offer.text for offer in made]), strict=True):
        offer.vector = vector
    return made
