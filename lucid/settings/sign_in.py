"""How people get in: sessions, Google and mail. `docs/signing-in.md` explains each."""

from email.utils import parseaddr
from typing import Any
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from lucid.environment import count, text

LOGIN_URL = "sign-in"
SESSION_ENGINE = "network.sign_in.sessions"
SESSION_COOKIE_AGE = count("LUCID_SESSION_DAYS", 90) * 24 * 60 * 60
LUCID_INVITATION_DAYS = count("LUCID_INVITATION_DAYS", 14)
LUCID_SIGN_INS_PER_MINUTE = count("LUCID_SIGN_INS_PER_MINUTE", 60)

_client_id, _client_secret = text("LUCID_GOOGLE_CLIENT_ID"), text("LUCID_GOOGLE_CLIENT_SECRET")
LUCID_GOOGLE_DOMAIN = text("LUCID_GOOGLE_DOMAIN").lower().removeprefix("@")
LUCID_GOOGLE = bool(_client_id and _client_secret)
if (_client_id or _client_secret or LUCID_GOOGLE_DOMAIN) and not LUCID_GOOGLE:
    raise ImproperlyConfigured("Google login needs both LUCID_GOOGLE_CLIENT_ID and LUCID_GOOGLE_CLIENT_SECRET.")
if set(LUCID_GOOGLE_DOMAIN) & set("@/:, "):
    raise ImproperlyConfigured("Set LUCID_GOOGLE_DOMAIN to one Google Workspace domain, such as example.org.")

# allauth does the handshake with Google. Who is let in is decided in network/sign_in/google.py.
SOCIALACCOUNT_ADAPTER = "network.sign_in.google.Adapter"
SOCIALACCOUNT_PROVIDERS = {
    "google": {
        "APPS": [{"client_id": _client_id, "secret": _client_secret}] if LUCID_GOOGLE else [],
        "SCOPE": ["openid", "email", "profile"],
        "AUTH_PARAMS": {"prompt": "select_account"},
        "OAUTH_PKCE_ENABLED": True,
    }
}
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*"]


def _smtp(value: str) -> dict[str, Any]:
    try:
        url = urlsplit(value)
        usual_port = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}[url.scheme]
        if url.hostname and url.path in ("", "/") and not (url.query or url.fragment):
            name, password = unquote(url.username or ""), unquote(url.password or "")
            return {"url": url, "port": url.port or usual_port, "name": name, "password": password}
    except (KeyError, ValueError):
        pass
    raise ImproperlyConfigured(
        "Set LUCID_SMTP_URL in the form smtp+tls://user:password@host:587, smtp+ssl://... or smtp://..., "
        "with @ : / ? # in the user or password written as %40 %3A %2F %3F %23."
    )


LUCID_MAIL = bool(text("LUCID_SMTP_URL"))
EMAIL_TIMEOUT = 15
if LUCID_MAIL:
    _server = _smtp(text("LUCID_SMTP_URL"))
    EMAIL_HOST, EMAIL_PORT = _server["url"].hostname, _server["port"]
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _server["name"], _server["password"]
    EMAIL_USE_TLS, EMAIL_USE_SSL = _server["url"].scheme == "smtp+tls", _server["url"].scheme == "smtp+ssl"
    _sender = text("LUCID_FROM_EMAIL")
    if "@" not in parseaddr(_sender)[1]:
        raise ImproperlyConfigured(
            "Set LUCID_FROM_EMAIL to the address that mail comes from, such as lucid@example.org."
        )
    DEFAULT_FROM_EMAIL = _sender if "<" in _sender else f"Lucid <{_sender}>"
