"""When a schedule fires. Every moment that leaves here is in UTC, because local times do not compare safely."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from heapq import merge
from itertools import groupby
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError
from django.utils import timezone

from agents.triggers.models import Trigger
from network.refusals import Invalid
from network.texts import clean_line

MAX_EXPRESSIONS = 10
FIELDS = ("second", "minute", "hour", "day-of-month", "month", "day-of-week")
SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}


class Broken(Exception):
    """A stored schedule can no longer be read. Its text is for the user."""


@dataclass(frozen=True)
class Schedule:
    cron: Sequence[str]
    at: datetime | None
    time_zone: str

    @classmethod
    def of(cls, trigger: Trigger) -> "Schedule":
        return cls(trigger.cron, trigger.at, trigger.time_zone)

    def slots(self, after: datetime) -> Iterator[datetime]:
        """In order, and once where expressions coincide."""
        if self.at and self.at > after:
            yield self.at.astimezone(UTC)
        try:
            each = [_slots(expression, after, ZoneInfo(self.time_zone)) for expression in self.cron]
            yield from (slot for slot, _ in groupby(merge(*each)))
        except ZoneInfoNotFoundError:
            raise Broken("This server does not know your time zone. Choose it again in Settings.") from None
        except CronSimError:
            raise Broken("Its schedule can no longer be read. Enter it again.") from None

    def first(self, after: datetime) -> datetime | None:
        return next(self.slots(after), None)

    def latest(self, after: datetime, until: datetime) -> datetime | None:
        """Found by halving, because a long outage can leave millions of slots behind."""
        found, bound = None, until
        while (slot := self.first(found or after)) and slot <= until:
            middle = slot + (bound - slot) / 2
            if (later := self.first(middle)) and later <= until:
                found = later
            else:
                found, bound = slot, middle
        return found


def clean_cron(expressions: Sequence[str]) -> list[str]:
    if not 1 <= len(expressions) <= MAX_EXPRESSIONS:
        raise Invalid(f"Give between 1 and {MAX_EXPRESSIONS} cron expressions.", field="cron")
    lines = [clean_line(expression, field="cron", limit=200) for expression in expressions]
    return list(dict.fromkeys(_checked(SHORTHANDS.get(line.lower(), line)) for line in lines))


def explain(expression: str) -> str:
    try:
        return CronSim(expression, timezone.now()).explain()
    except (CronSimError, ValueError, LookupError):
        return expression


def _checked(expression: str) -> str:
    parts = expression.split()
    if len(parts) not in (5, 6):
        raise Invalid(
            f"“{expression}” needs five fields (minute, hour, day-of-month, month, day-of-week), or six with seconds"
            " first.",
            field="cron",
        )
    fields = dict(zip(FIELDS[-len(parts) :], parts, strict=True))
    for name, value in fields.items():
        try:
            CronSim(" ".join(value if other == name else "*" for other in FIELDS), timezone.now())
        except CronSimError:
            raise Invalid(f"In “{expression}”, the {name} field cannot be “{value}”.", field="cron") from None
    try:
        next(CronSim(expression, timezone.now()))
    except (CronSimError, StopIteration):
        clashing = " and ".join(f"{name} {fields[name]}" for name in FIELDS[3:] if fields[name] != "*")
        raise Invalid(f"“{expression}” can never fire: no date has {clashing}.", field="cron") from None
    return expression


def _slots(expression: str, after: datetime, zone: ZoneInfo) -> Iterator[datetime]:
    start = after.astimezone(zone)
    minute, hour = expression.split()[-5:-3]
    if minute.startswith("*") or hour.startswith("*"):
        slots = (slot.astimezone(UTC) for slot in CronSim(expression, start))
    else:
        # A time of day fires once on the days that clocks change. The library sees to that for five fields only.
        slots = (on_the_clock(reading, zone) for reading in CronSim(expression, start.replace(tzinfo=None, fold=0)))
    return (slot for slot in slots if slot > after)


def on_the_clock(reading: datetime, zone: ZoneInfo) -> datetime:
    """The first moment at which the zone's clocks show this reading, or have jumped past it."""
    while (moment := reading.replace(tzinfo=zone).astimezone(UTC)).astimezone(zone).replace(tzinfo=None) != reading:
        reading = reading.replace(second=0, microsecond=0) + timedelta(minutes=1)
    return moment
