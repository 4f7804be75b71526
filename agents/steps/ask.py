"""Reads one interest and, for a check, its note and last wording. May only publish the request."""

from agents.brains.materials import Ask
from agents.brains.protocol import Reason
from agents.communication.words import RequestTools
from agents.steps.context import Context, outcome_of
from discovery.models import Interest
from network.models import Delivery, Event, Message, Request, Sharing


def run(context: Context, interest: Interest, deliveries: list[Delivery]) -> str:
    # A newer save or check has closed the older ones, so there is only ever one.
    (delivery,) = deliveries
    last = None
    if delivery.event.kind == Event.Kind.CHECK_ASKED:
        last = Message.objects.filter(subject=interest.pk, event__request__state=Request.State.OPEN).first()
    material = Ask(interest.text, context.note(interest), last.text) if last else Ask(interest.text)
    tools = RequestTools(
        context.staging, user=context.user, delivery=delivery, interest=interest, material=material, last=last
    )
    if interest.sharing == Sharing.NEVER:
        tools.finish_without_action(reason=Reason.NOTHING_TO_SHARE)
    elif interest.wording:
        tools.post_own_wording()
    else:
        context.brain.ask(material, tools)
    return outcome_of(tools)
