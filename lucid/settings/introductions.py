"""Limits of introductions and of "Can you help?". `docs/introductions.md` explains each."""

from lucid.environment import count, seconds
from lucid.settings.tasks import CELERY_BEAT_SCHEDULE

LUCID_INTRODUCTIONS_PER_DAY = count("LUCID_INTRODUCTIONS_PER_DAY", 10)
LUCID_UNANSWERED_TURNS = count("LUCID_UNANSWERED_TURNS", 3)

LUCID_APPEAL_AFTER_SECONDS = seconds("LUCID_APPEAL_AFTER_SECONDS", 60 * 60)
LUCID_APPEAL_PEOPLE = count("LUCID_APPEAL_PEOPLE", 3)
LUCID_APPEALS_PER_WEEK = count("LUCID_APPEALS_PER_WEEK", 3)

CELERY_BEAT_SCHEDULE["appeals"] = {"task": "appeals.sweep", "schedule": 5, "options": {"expire_seconds": 60}}
