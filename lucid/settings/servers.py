"""Where the data lives."""

from pathlib import Path

from lucid.environment import flag, text

LUCID_CACHE = Path(text("LUCID_CACHE", "/var/tmp/lucid-cache"))
LUCID_DEV = flag("LUCID_DEV")
LUCID_PUBLIC_URL = text("LUCID_PUBLIC_URL", "http://127.0.0.1:3080")
SECRET_KEY = text("LUCID_SECRET_KEY")
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
DATABASES = {"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "lucid"}}
