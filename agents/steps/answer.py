"""Reads one peer's request and the user's own offers, and nothing else. May only pick offers by id."""

from agents.brains.materials import MANY_OFFERS, Answer, Passage
from agents.brains.protocol import Reason
from agents.communication.offers import OfferTools
from agents.steps.context import Context, outcome_of
from network import nearest
from network.disclosure import strike_terms
from network.models import Delivery

OFFERS_SHOWN = 12


def run(context: Context, deliveries: list[Delivery]) -> str:
    ids = [delivery.pk for delivery in deliveries]
    if (asked := nearest.answerable_request(deliveries[0].event_id, count_up_to=MANY_OFFERS)) is None:
        context.staging.handle(ids, Delivery.Outcome.WITHDRAWN)
        return Delivery.Outcome.WITHDRAWN
    request = asked.request
    own = nearest.own_nearest_offers(user_id=context.claim.user_id, request=request, limit=OFFERS_SHOWN)
    # An offer may be older than one of the user's never-share terms.
    struck = [(offer, strike_terms(offer.text, context.user.never_share)) for offer in own]
    offers = [(offer, words) for offer, words in struck if words.text]
    if not offers:
        context.staging.handle(ids, Delivery.Outcome.NO_ACTION, Reason.NOTHING_TO_SHARE)
        return Reason.NOTHING_TO_SHARE
    material = Answer(
        request=Passage(str(request.event_id), request.text, request.vector),
        offers=tuple(Passage(str(offer.pk), words.text, offer.vector) for offer, words in offers),
        crowd=asked.crowd,
        network_offers=asked.network_offers,
    )
    tools = OfferTools(context.staging, user=context.user, deliveries=ids, request=request, offers=offers)
    context.brain.answer(material, tools)
    outcome = outcome_of(tools)
    tools.conclude()
    return outcome
