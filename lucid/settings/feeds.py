"""Feeds, and the addresses that users may supply. `docs/feeds.md` explains each."""

from ipaddress import ip_network

from django.core.exceptions import ImproperlyConfigured

from lucid.environment import count, text
from lucid.settings.limits import LUCID_SWEEP_SECONDS
from lucid.settings.tasks import CELERY_BEAT_SCHEDULE


def _networks(name: str) -> list[str]:
    value = text(name, "no").lower()
    if value in ("0", "false", "no", "off"):
        return []
    if value in ("1", "true", "yes", "on"):
        return ["0.0.0.0/0", "::/0"]
    try:
        return [str(ip_network(part, strict=False)) for part in value.replace(",", " ").split()]
    except ValueError:
        hint = "set it to yes, no, or networks such as 192.168.1.0/24,10.0.0.5"
        raise ImproperlyConfigured(f"{name} is {value!r}; {hint}.") from None


LUCID_ALLOW_PRIVATE_ADDRESSES = _networks("LUCID_ALLOW_PRIVATE_ADDRESSES")

LUCID_MAX_FEED = count("LUCID_MAX_FEED", 15 * 1024 * 1024)
LUCID_FEEDS_PER_USER = count("LUCID_FEEDS_PER_USER", 500)
LUCID_FEED_MINUTES = count("LUCID_FEED_MINUTES", 30)
LUCID_FEED_DAYS = count("LUCID_FEED_DAYS", 90)
LUCID_FIRST_FEED_FINDINGS = count("LUCID_FIRST_FEED_FINDINGS", 3)
LUCID_FEED_FINDINGS_PER_DAY = count("LUCID_FEED_FINDINGS_PER_DAY", 5)

for _task, _seconds in {"feeds.sweep": LUCID_SWEEP_SECONDS, "reading.sweep": LUCID_SWEEP_SECONDS}.items():
    CELERY_BEAT_SCHEDULE[_task] = {"task": _task, "schedule": _seconds, "options": {"expire_seconds": 60}}
for _task in ("feeds.prune", "reading.prune"):
    CELERY_BEAT_SCHEDULE[_task] = {"task": _task, "schedule": 3600, "options": {"queue": "bulk"}}
