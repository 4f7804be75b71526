"""Logs, heartbeats and metrics. `docs/admin.md` explains each."""

from lucid.environment import choice, text
from lucid.settings.servers import LUCID_PUBLIC_URL

LUCID_METRICS_TOKEN = text("LUCID_METRICS_TOKEN")
CELERY_IMPORTS = ["lucid.heartbeats"]

_formats = ("text", "json") if LUCID_PUBLIC_URL.startswith("http://127.0.0.1") else ("json", "text")
LUCID_LOG_FORMAT = choice("LUCID_LOG_FORMAT", *_formats)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"text": {"()": "lucid.logs.TextFormatter"}, "json": {"()": "lucid.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": LUCID_LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # These come with handlers of their own, which would print addresses and exceptions as they are.
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "django.server": {"handlers": [], "propagate": True},
        "uvicorn": {"handlers": [], "propagate": True},
        "uvicorn.error": {"level": "WARNING"},
        "uvicorn.access": {"handlers": [], "propagate": False},
    },
}
