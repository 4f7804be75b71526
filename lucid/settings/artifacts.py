"""Artifacts and knowhow. `docs/artifacts.md` and `docs/knowhow.md` explain each."""

from lucid.environment import count, seconds
from lucid.settings.tasks import CELERY_BEAT_SCHEDULE

LUCID_MAX_ARTIFACT_BYTES = count("LUCID_MAX_ARTIFACT_BYTES", 20 * 2**20)
LUCID_ARTIFACT_BYTES_PER_USER = count("LUCID_ARTIFACT_BYTES_PER_USER", 200 * 2**20)
LUCID_ARTIFACT_VERSIONS_PER_USER = count("LUCID_ARTIFACT_VERSIONS_PER_USER", 10_000)
LUCID_BRIEF_SECONDS = seconds("LUCID_BRIEF_SECONDS", 30)

LUCID_MAX_KNOWHOW = count("LUCID_MAX_KNOWHOW", 1_200)
LUCID_KNOWHOW_PER_USER = count("LUCID_KNOWHOW_PER_USER", 100)
# Named here because the page that shows its reading belongs to a lower layer than the brain.
KNOWHOW_READER = "agents.brains.local.knowhow.explain"

CELERY_BEAT_SCHEDULE["living-briefs"] = {
    "task": "artifacts.sweep",
    "schedule": LUCID_BRIEF_SECONDS,
    "options": {"expire_seconds": 60, "queue": "bulk"},
}
