"""Rate limits, counted in the broker's memory. While the broker is down nobody is refused."""

import time

from django.conf import settings
from django.core.cache import cache
from redis import RedisError

from network.models import User
from network.refusals import TooFast


def spend(*, what: str, who: str, limit: int, per_seconds: int = 60) -> None:
    """`what` is a plural that completes "The limit is 10 …"."""
    key = f"rate:{what.replace(' ', '-')}:{who}:{int(time.time()) // per_seconds}"
    try:
        spent = 1 if cache.add(key, 1, per_seconds) else cache.incr(key)
    except (RedisError, ValueError):
        return
    if spent > limit:
        period = {60: "a minute", 3600: "an hour", 86_400: "a day"}.get(per_seconds, f"in {per_seconds} seconds")
        raise TooFast(f"The limit is {limit:,} {what} {period}. Try again later.")


def spend_write(*, user: User) -> None:
    spend(what="changes", who=str(user.pk), limit=settings.LUCID_WRITES_PER_MINUTE)
