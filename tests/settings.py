"""Lucid's own settings, cut off from the user's: no `.env`, no servers of theirs, and a home for this run alone."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

for name in list(os.environ):
    if name.startswith(("LUCID_", "OPENAI_", "CELERY_")) and name != "LUCID_CACHE":
        del os.environ[name]
os.environ["LUCID_HOME"] = f"{tempfile.gettempdir()}/lucid-test-{secrets.token_hex(6)}"

with contextlib.chdir(Path(__file__).parent):  # `.env` is looked for in the current folder.
    from lucid.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
