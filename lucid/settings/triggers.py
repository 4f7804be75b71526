"""Limits of triggers, and where their scripts are. `docs/triggers.md` explains each."""

from pathlib import Path

from lucid.environment import count, seconds, text
from lucid.settings.limits import LUCID_SWEEP_SECONDS
from lucid.settings.servers import LUCID_HOME
from lucid.settings.tasks import CELERY_BEAT_SCHEDULE

LUCID_TRIGGERS_PER_USER = count("LUCID_TRIGGERS_PER_USER", 50)
LUCID_TRIGGER_RUNS_PER_HOUR = count("LUCID_TRIGGER_RUNS_PER_HOUR", 120)
LUCID_SCRIPTS_DIR = Path(text("LUCID_SCRIPTS_DIR", str(LUCID_HOME / "scripts"))).expanduser().absolute()
LUCID_SCRIPT_SECONDS = seconds("LUCID_SCRIPT_SECONDS", 30)

CELERY_BEAT_SCHEDULE["triggers"] = {
    "task": "triggers.fire_due",
    "schedule": LUCID_SWEEP_SECONDS,
    "options": {"expire_seconds": 60},
}
