"""When a user may be told, by the clock on their own wall."""

import re
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from discovery.notifications.models import Hours
from network.mailboxes import acting_as
from network.models import User
from network.refusals import Invalid


def hours_of(user: User) -> Hours:
    return getattr(user, "hours", None) or Hours(user_id=user.pk)


def set_hours(*, user: User, digest_at: str, quiet_from: str = "", quiet_until: str = "") -> None:
    digest = _time(digest_at, "digest_at")
    start = end = None
    if quiet_from.strip() or quiet_until.strip():
        start, end = _time(quiet_from, "quiet_from"), _time(quiet_until, "quiet_until")
        if start == end:
            raise Invalid("Quiet hours must end at another time than they begin.", field="quiet_until")
    with acting_as(user):
        user.hours = Hours(digest_at=digest, quiet_from=start, quiet_until=end)
        user.hours.save()


def is_quiet(user: User, now: datetime) -> bool:
    hours, clock = hours_of(user), now.astimezone(ZoneInfo(user.time_zone)).time()
    if hours.quiet_from is None or hours.quiet_until is None:
        return False
    if hours.quiet_from < hours.quiet_until:
        return hours.quiet_from <= clock < hours.quiet_until
    return clock >= hours.quiet_from or clock < hours.quiet_until


def latest_digest_time(user: User, now: datetime) -> datetime:
    """Each day has exactly one: a time that the clocks skip comes that much later, and a repeated one counts first."""
    zone, at = ZoneInfo(user.time_zone), hours_of(user).digest_at
    days = (now.astimezone(zone).date() - timedelta(days=back) for back in range(3))
    moments = (datetime.combine(day, at, zone).astimezone(UTC) for day in days)
    return next(moment for moment in moments if moment <= now)


def _time(value: str, field: str) -> time:
    if clock := re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::00)?", value.strip()):
        return time(int(clock[1]), int(clock[2]))
    raise Invalid("Give a time on the 24-hour clock, such as 07:30.", field=field)
