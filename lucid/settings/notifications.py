"""Notifications. `docs/notifications.md` explains each."""

from lucid.environment import count, seconds
from lucid.settings.tasks import CELERY_BEAT_SCHEDULE

LUCID_NOTIFY_SECONDS = seconds("LUCID_NOTIFY_SECONDS", 15)
LUCID_MAX_CHANNELS = count("LUCID_MAX_CHANNELS", 10)

CELERY_BEAT_SCHEDULE["notifications"] = {
    "task": "notifications.sweep",
    "schedule": LUCID_NOTIFY_SECONDS,
    "options": {"expire_seconds": 60},
}
