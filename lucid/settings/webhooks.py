"""Limits of webhooks. `docs/webhooks.md` explains each."""

from django.core.exceptions import ImproperlyConfigured

from lucid.environment import count, text
from lucid.settings.servers import LUCID_PUBLIC_URL

LUCID_MAX_WEBHOOK_BYTES = count("LUCID_MAX_WEBHOOK_BYTES", 1024 * 1024)
LUCID_WEBHOOKS_PER_USER = count("LUCID_WEBHOOKS_PER_USER", 50)
LUCID_WEBHOOK_CALLS_PER_MINUTE = count("LUCID_WEBHOOK_CALLS_PER_MINUTE", 120)

LUCID_HOOK_URL = text("LUCID_HOOK_URL", LUCID_PUBLIC_URL).rstrip("/")
if not LUCID_HOOK_URL.startswith(("http://", "https://")):
    raise ImproperlyConfigured("Set LUCID_HOOK_URL to where senders reach Lucid, such as https://hooks.example.org.")

SECRET_KEY_FALLBACKS = text("LUCID_OLD_SECRET_KEYS").split()
