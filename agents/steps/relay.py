"""Carries a person's own words to one peer, through the gate. No brain takes part."""

from uuid import UUID

from agents.brains.protocol import Reason
from agents.communication.words import DirectTools
from agents.steps.context import Context, outcome_of
from network.direct import has_met
from network.models import Delivery


def run(context: Context, deliveries: list[Delivery]) -> str:
    (delivery,) = deliveries
    peer_id, claim = UUID(delivery.event.payload["peer"]), context.claim
    met = has_met(user_id=claim.user_id, peer_id=peer_id, by_sequence=claim.horizon.last_sequence)
    tools = DirectTools(context.staging, user=context.user, delivery=delivery, met=peer_id if met else None)
    if not tools.send_direct_message(peer_id=str(peer_id), text=delivery.event.text).ok:
        tools.finish_without_action(reason=Reason.NOTHING_TO_SHARE)
    return outcome_of(tools)
