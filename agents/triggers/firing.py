"""Beat's task: turns slots that have come, and events that match, into mail for their users' agents."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from agents.triggers import runs, sources
from agents.triggers.conditions import Condition, holds
from agents.triggers.models import COMPLETED, Run, Sighting, Trigger
from agents.triggers.schedules import Broken, Schedule
from network import queue
from network.mailboxes import Mailboxes, locked
from network.models import Event

BATCH = 100
SIGHTINGS = 50
LONGEST_CHAIN = 3
HOUR = timedelta(hours=1)


def fire_due() -> None:
    """Each trigger is read again under its mailbox's lock, so a second Beat finds the work done."""
    now = timezone.now()
    ready = _ready(now)
    due = list(ready.filter(due_at__lte=now).order_by("due_at").values_list("pk", "user")[:BATCH])
    alerted = list(ready.filter(pk__in=Sighting.objects.values("trigger")).values_list("pk", "user")[:BATCH])
    looked = 0
    for trigger_id, user_id in due + alerted:
        with locked(user_id, skip_locked=True) as mailboxes:
            if user_id in mailboxes and (trigger := ready.select_related("user").filter(pk=trigger_id).first()):
                catch_up(mailboxes, trigger)
                looked += 1
    # Many schedules share one slot, such as Monday at nine.
    if looked >= BATCH:
        queue.send_after_commit("triggers.fire_due", queue=queue.BULK)


def has_sightings() -> bool:
    """Whether an event waits for nothing but the next Beat."""
    listening = _ready(timezone.now()).filter(paused=False).exclude(event_type="")
    return Sighting.objects.filter(trigger__in=listening).exists()


def catch_up(mailboxes: Mailboxes, trigger: Trigger) -> None:
    if trigger.paused:
        return
    now = timezone.now()
    lately = list(trigger.runs.filter(created_at__gt=now - HOUR).values_list("created_at", flat=True))
    room = settings.LUCID_TRIGGER_RUNS_PER_HOUR - len(lately)
    trigger.resting_until = None if room > 0 else min(lately) + HOUR
    if room > 0 and trigger.event_type:
        _consider_events(mailboxes, trigger, room)
    elif room > 0:
        _fire_latest_slot(mailboxes, trigger, now)
    trigger.save(update_fields=["resting_until", "done_until", "due_at", "time_zone"])


def carry_over(mailboxes: Mailboxes, trigger: Trigger, *, event_type: str, condition: Condition) -> None:
    """Before its terms change. A delayed event still runs if it meets both, and the history counts those called off."""
    sightings = trigger.sightings.select_related("event").order_by("pk")
    delayed = [one.event for one in sightings if _matches(trigger.condition, one.event)]
    kept = {event.pk for event in delayed if event_type == trigger.event_type and _matches(condition, event)}
    trigger.sightings.exclude(event__in=kept).delete()
    if dropped := [event for event in delayed if event.pk not in kept]:
        run = runs.fire(mailboxes, trigger, source=dropped[-1])
        count = "1 delayed event" if len(dropped) == 1 else f"{len(dropped):,} delayed events"
        runs.call_off(
            mailboxes, trigger, trigger.runs.filter(pk=run.pk), f"Your change to the trigger ruled out {count}."
        )


def plan(trigger: Trigger, now: datetime) -> None:
    """Only slots after now are left to fire. A clock that is set back does not bring earlier ones again."""
    trigger.time_zone, trigger.done_until = trigger.user.time_zone, max(now, trigger.done_until)
    try:
        trigger.due_at = None if trigger.paused else Schedule.of(trigger).first(trigger.done_until)
    except Broken:
        trigger.due_at = now + HOUR


def _ready(now: datetime) -> QuerySet[Trigger]:
    return Trigger.objects.filter(
        Q(resting_until=None) | Q(resting_until__lte=now), user__mailbox__active=True, user__mailbox__paused=False
    )


def _matches(condition: Condition, event: Event) -> bool:
    return not sources.is_erased(event) and holds(condition, sources.document(event))


def _fire_latest_slot(mailboxes: Mailboxes, trigger: Trigger, now: datetime) -> None:
    try:
        slot = Schedule.of(trigger).latest(trigger.done_until, now)
    except Broken:
        slot = None
    if slot:
        runs.call_off(mailboxes, trigger, trigger.runs.all(), "A later run took its place.")
        runs.fire(mailboxes, trigger, slot=slot)
    plan(trigger, now)


def _consider_events(mailboxes: Mailboxes, trigger: Trigger, room: int) -> None:
    """What there is no room for stays sighted, so the hourly limit delays an event and never loses it."""
    seen = list(trigger.sightings.select_related("event").order_by("pk")[: min(room, SIGHTINGS)])
    for event in (sighting.event for sighting in seen):
        if not _matches(trigger.condition, event):
            continue
        if event.kind != COMPLETED:
            runs.fire(mailboxes, trigger, source=event, from_peer=event.kind == Event.Kind.FINDING_REPORTED)
        elif earlier := Run.objects.filter(firing=event.reply_to).first():
            chain = [*earlier.chain, earlier.trigger_id]
            if trigger.pk not in chain and len(chain) < LONGEST_CHAIN:
                runs.fire(mailboxes, trigger, source=event, chain=chain, from_peer=earlier.from_peer)
    trigger.sightings.filter(pk__in=[sighting.pk for sighting in seen]).delete()
