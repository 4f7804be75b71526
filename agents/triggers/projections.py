"""Triggers as pages and the API show them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from django.conf import settings
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from agents.triggers.conditions import as_lines
from agents.triggers.deeds import obstacle
from agents.triggers.models import Deed, Reader, Run, Trigger
from agents.triggers.schedules import Broken, Schedule, explain
from agents.triggers.scripts import find_script
from agents.triggers.sources import BUILT_IN
from network.models import User

NEXT_RUNS = 3
STATES = ("active", "paused", "finished", "broken")


@dataclass(frozen=True)
class TriggerView:
    trigger: Trigger
    state: str
    problem: str  # why it cannot work as it stands
    remark: str  # what else its user should know
    when: str
    does: str
    read_by: str
    next_runs: list[datetime]
    last_run: Run | None


def describe_triggers(*, viewer: User, triggers: Iterable[Trigger]) -> list[TriggerView]:
    triggers = list(triggers)
    latest = Run.objects.filter(trigger=OuterRef("pk")).order_by("-created_at").values("pk")[:1]
    each = Trigger.objects.filter(pk__in=[one.pk for one in triggers]).values(last=Subquery(latest))
    last_runs = {run.trigger_id: run for run in Run.objects.filter(pk__in=each)}
    webhooks = dict(viewer.webhooks.values_list("event_type", "name"))
    return [_describe(viewer, trigger, last_runs.get(trigger.pk), webhooks) for trigger in triggers]


def describe_trigger(*, viewer: User, trigger: Trigger) -> TriggerView:
    return describe_triggers(viewer=viewer, triggers=[trigger])[0]


def _describe(viewer: User, trigger: Trigger, last_run: Run | None, webhooks: dict[str, str]) -> TriggerView:
    now = timezone.now()
    problem = _script_problem(trigger) if trigger.script else obstacle(trigger)
    schedule = Schedule(trigger.cron, trigger.at, viewer.time_zone)
    try:
        upcoming = list(islice(schedule.slots(max(now, trigger.resting_until or now)), NEXT_RUNS))
    except Broken as broken:
        upcoming, problem = [], str(broken)
    if trigger.at and trigger.at <= trigger.done_until and not (last_run and last_run.finished_at is None):
        state, problem = "finished", ""
    else:
        state = "paused" if trigger.paused else "broken" if problem else "active"
    return TriggerView(
        trigger=trigger,
        state=state,
        problem=problem,
        remark=_remark(trigger, webhooks, now),
        when=_when(viewer, trigger, webhooks),
        does=_does(trigger),
        read_by=Reader(trigger.reader).label if trigger.reader else "",
        next_runs=[] if trigger.paused else upcoming,
        last_run=last_run,
    )


def _script_problem(trigger: Trigger) -> str:
    return "" if find_script(trigger.script) else "Its script is no longer installed."


def _remark(trigger: Trigger, webhooks: dict[str, str], now: datetime) -> str:
    if trigger.resting_until and trigger.resting_until > now:
        return f"It has run {settings.LUCID_TRIGGER_RUNS_PER_HOUR} times within an hour, so its next run has to wait."
    if trigger.event_type and trigger.event_type not in BUILT_IN | webhooks:
        return "None of your webhooks has this event type, so nothing sets it off yet."
    return ""


def _when(viewer: User, trigger: Trigger, webhooks: dict[str, str]) -> str:
    if trigger.at:
        return "Once"
    if trigger.cron:
        return f"{'; '.join(map(explain, trigger.cron))} ({viewer.time_zone})"
    event = BUILT_IN.get(trigger.event_type) or f"“{webhooks.get(trigger.event_type, trigger.event_type)}” is called"
    return " and ".join([f"When {event}", *as_lines(trigger.condition)])


def _does(trigger: Trigger) -> str:
    if trigger.script:
        return f"Run the script {trigger.script}"
    if not trigger.deed:
        return ""
    label = Deed(trigger.deed).label.capitalize()
    return f"{label}: “{trigger.interest.text}”" if trigger.interest else label
