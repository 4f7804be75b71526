"""Picks the steps for a wake's mail. Whatever gets no step and no outcome stays unread for the follow-up."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from uuid import UUID

from django.conf import settings

from agents.communication.effects import InterestBlocked
from agents.horizon import REVIEWED
from agents.steps import answer, ask, prepare, reflect, relay, review
from agents.steps.context import Context, Step
from agents.triggers import step as triggers
from agents.triggers.models import FIRED
from discovery.interests import CAUSES
from discovery.models import Interest
from discovery.notes import REMARKS, blocked_interests
from network.models import Delivery, Event

Mail = dict[tuple[str, UUID | None], list[Delivery]]

_STEP_FOR = {
    **dict.fromkeys(REMARKS, "reflect"),
    **dict.fromkeys(CAUSES, "ask"),
    **dict.fromkeys(REVIEWED, "review"),
    Event.Kind.WORDS_ENTRUSTED: "relay",
    Event.Kind.REQUEST_PUBLISHED: "answer",
    Event.Kind.DIRECT_SENT: "show",
    Event.Kind.INPUT_TOLD: "prepare",
}
_ABOUT_AN_INTEREST = {"reflect": reflect.run, "ask": ask.run, "review": review.run}
_NEEDS_AN_ACTION = ("ask", "relay", "answer", "review")


def plan_steps(context: Context) -> Iterator[Step]:
    """Lazy, because whether a step is worth starting depends on the actions that earlier ones have left."""
    batch = context.claim.deliveries
    # Whoever waits for the urgent mail should not wait for a backlog to be worked on too.
    if len(batch) == settings.LUCID_WAKE_BATCH and batch[0].urgent:
        batch = [one for one in batch if one.urgent]
    yield from _steps_for(context, _sort([one for one in batch if one.event.kind != FIRED]))
    # Last, so that a brief holds this wake's findings, and a check follows this wake's request.
    if firings := [one for one in batch if one.event.kind == FIRED]:
        yield from triggers.steps(context, firings)


def _steps_for(context: Context, mail: Mail) -> Iterator[Step]:
    staging = context.staging
    subjects = {subject for name, subject in mail if name in _ABOUT_AN_INTEREST}
    interests = Interest.objects.filter(user=context.claim.user_id).in_bulk(subjects) if subjects else {}
    blocked = blocked_interests(user_id=context.claim.user_id, interests=interests.values())
    for (name, subject), deliveries in mail.items():
        ids = [delivery.pk for delivery in deliveries]
        if name == "show":
            # A direct message is for the person, so no brain reads it and nothing answers it by itself.
            staging.handle(ids, Delivery.Outcome.SHOWN)
        elif name in _ABOUT_AN_INTEREST and subject not in interests:
            staging.handle(ids, Delivery.Outcome.WITHDRAWN)
        elif name in ("ask", "review") and subject and subject in blocked:
            staging.add(InterestBlocked(deliveries=ids, interest_id=subject))
        elif name in _NEEDS_AN_ACTION and not staging.actions_left:
            continue
        elif name in _ABOUT_AN_INTEREST:
            yield name, partial(_ABOUT_AN_INTEREST[name], context, interests[subject], deliveries)
        else:
            run = {"relay": relay.run, "answer": answer.run, "prepare": prepare.run}[name]
            yield name, partial(run, context, deliveries)


def _sort(deliveries: list[Delivery]) -> Mail:
    """One entry for each step, in the order of the batch."""
    mail: Mail = defaultdict(list)
    for delivery in deliveries:
        name = _STEP_FOR[delivery.event.kind]
        together = {"prepare": None, "answer": delivery.event_id, "relay": delivery.event_id}
        mail[name, together.get(name, delivery.event.subject)].append(delivery)
    return mail
