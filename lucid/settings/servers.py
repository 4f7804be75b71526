"""Where the data lives, and the address that people reach Lucid at. Nothing here connects or writes."""

import re
import secrets
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import psycopg
from django.core.exceptions import ImproperlyConfigured
from psycopg.conninfo import conninfo_to_dict

from lucid.embedded.home import Home, cache_folder
from lucid.environment import count, flag, text

_home = Home.configured()
LUCID_HOME = _home.path
LUCID_CACHE = cache_folder()
LUCID_DEV = flag("LUCID_DEV")
LUCID_WORKERS = count("LUCID_WORKERS", 2)


def _public_url() -> str:
    value = text("LUCID_PUBLIC_URL", "http://127.0.0.1:3080")
    try:
        url = urlsplit(value.lower())
        usual_port = {"http": 80, "https": 443}[url.scheme]
        if url.hostname and url.path in ("", "/") and not (url.query or url.fragment or url.username or " " in value):
            # Written as browsers write an origin, because the CSRF check compares the two.
            host = url.netloc.removesuffix(f":{usual_port}") if url.port else url.netloc
            return f"{url.scheme}://{host.encode('idna').decode()}"
    except (KeyError, ValueError):
        pass
    raise ImproperlyConfigured(
        f"The public URL is {value!r}; set LUCID_PUBLIC_URL or --public-url to an address without a path, "
        "such as https://lucid.example.org."
    )


LUCID_PUBLIC_URL = _public_url()
_host = urlsplit(LUCID_PUBLIC_URL).hostname or ""
# Loopback is for health checks, which do not come through the proxy.
ALLOWED_HOSTS = [f"[{_host}]" if ":" in _host else _host, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [LUCID_PUBLIC_URL]
if LUCID_PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_SSL_HOST = urlsplit(LUCID_PUBLIC_URL).netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # What holds for the names below Lucid's own, and in browsers' built-in lists, is for the domain's owner to say.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

LUCID_DATABASE_URL = text("LUCID_DATABASE_URL")

SECRET_KEY = text("LUCID_SECRET_KEY") or _home.secret_key()
if not SECRET_KEY:
    if LUCID_DATABASE_URL:
        raise ImproperlyConfigured("Set LUCID_SECRET_KEY to a long random text; `openssl rand -hex 32` makes one.")
    # The home gets its key before its database, so this one, for tools that only import settings, signs nothing kept.
    SECRET_KEY = secrets.token_urlsafe(50)


def _connection_parameters() -> dict[str, Any]:
    if not LUCID_DATABASE_URL:
        return {"dbname": "lucid", "user": "lucid", "host": str(_home.database_sockets), "port": 5432}
    with suppress(psycopg.ProgrammingError):  # Its message would quote the password.
        parameters = conninfo_to_dict(LUCID_DATABASE_URL)
        if parameters.get("dbname") and re.fullmatch(r"[\d,]*", str(parameters.get("port", ""))):
            return parameters
    raise ImproperlyConfigured("Set LUCID_DATABASE_URL in the form postgresql://user:password@host/database.")


def _database() -> dict[str, Any]:
    # Only `network.statements` binds its values on the server, so only its statements are prepared.
    options = {"connect_timeout": 5, "prepare_threshold": 0, **_connection_parameters()}
    address = {name.upper(): options.pop(name, "") for name in ("user", "password", "host", "port")}
    # Under ASGI every request has a new thread, which would open a connection of its own and never use it again.
    if pooled := text("LUCID_PROCESS") == "web":
        options["pool"] = {"min_size": 2, "max_size": count("LUCID_WEB_CONNECTIONS", 16), "timeout": 10}
    return address | {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": options.pop("dbname"),
        "OPTIONS": options,
        "CONN_MAX_AGE": 0 if pooled else 600,
        "CONN_HEALTH_CHECKS": True,
    }


DATABASES = {"default": _database()}

LUCID_REDIS_URL = text("LUCID_REDIS_URL", f"unix://{_home.broker_socket}")
if not LUCID_REDIS_URL.startswith(("redis://", "rediss://", "unix://")):
    raise ImproperlyConfigured("Set LUCID_REDIS_URL in the form redis://host:6379/0, rediss://... or unix:///path.")
CELERY_BROKER_URL = LUCID_REDIS_URL
if LUCID_REDIS_URL.startswith("unix://"):
    CELERY_BROKER_URL = LUCID_REDIS_URL.replace("unix://", "redis+socket://", 1).replace("?db=", "?virtual_host=")
elif LUCID_REDIS_URL.startswith("rediss://") and "ssl_cert_reqs" not in LUCID_REDIS_URL:
    # Left alone, Celery would accept any certificate.
    CELERY_BROKER_URL += f"{'&' if '?' in LUCID_REDIS_URL else '?'}ssl_cert_reqs=required"

CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": [LUCID_REDIS_URL],
        "KEY_PREFIX": "lucid",
        "OPTIONS": {"socket_connect_timeout": 2, "socket_timeout": 2},
    }
}
