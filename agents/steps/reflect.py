"""Reads one interest, its note and new guidance and feedback. May only rewrite the note, and learn."""

from agents.brains.materials import Reflect
from agents.communication.note import NoteTools
from agents.steps.context import Context, outcome_of, remarks_from
from discovery.models import Interest
from network.models import Delivery


def run(context: Context, interest: Interest, deliveries: list[Delivery]) -> str:
    remarks = remarks_from(delivery.event for delivery in deliveries)
    tools = NoteTools(context.staging, interest=interest, deliveries=deliveries)
    knowhow = context.knowhow(interest, [delivery.pk for delivery in deliveries])
    context.brain.reflect(Reflect(interest.text, context.note(interest), remarks, knowhow), tools)
    context.rewritten[interest.pk] = tools.rewrite.text
    return outcome_of(tools)
