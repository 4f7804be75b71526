"""Limits of imports. `docs/imports.md` explains each."""

from lucid.environment import count
from lucid.settings.tasks import CELERY_BEAT_SCHEDULE

LUCID_MAX_UPLOAD_BYTES = count("LUCID_MAX_UPLOAD_BYTES", 100 * 1024 * 1024)
LUCID_MAX_UNPACKED_BYTES = count("LUCID_MAX_UNPACKED_BYTES", 100 * 1024 * 1024)
LUCID_MAX_IMPORTED_NOTE_BYTES = count("LUCID_MAX_IMPORTED_NOTE_BYTES", 2 * 1024 * 1024)
LUCID_MAX_IMPORT_ENTRIES = count("LUCID_MAX_IMPORT_ENTRIES", 50_000)
LUCID_IMPORTS_AT_ONCE = count("LUCID_IMPORTS_AT_ONCE", 10)

CELERY_BEAT_SCHEDULE["imports"] = {"task": "imports.sweep", "schedule": 15, "options": {"expire_seconds": 60}}
