"""`lucid web`, `hooks`, `worker` and `beat`: one process each, on the operator's PostgreSQL and Redis."""

import os
import sys
from typing import NoReturn

import django
from django.conf import settings
from django.core.management import call_command

from lucid.embedded import Refusal, roles
from lucid.embedded.supervisor import Child
from lucid.environment import flag, text

SHORTEST_SECRET_KEY = 50  # As `check --deploy` asks.


def web(*, host: str, port: int) -> NoReturn:
    _check_production()
    _become(roles.web(host=host, port=port, behind_proxy=True))


def hooks(*, host: str, port: int) -> NoReturn:
    _check_production()
    _become(roles.hooks(host=host, port=port))


def worker() -> NoReturn:
    _check_production()
    call_command("fetch_models")
    _become(roles.worker(concurrency=settings.LUCID_WORKERS))


def beat() -> NoReturn:
    _check_production()
    _become(roles.beat())


def _check_production() -> None:
    if flag("LUCID_DEV"):
        raise Refusal("The development ingress needs no sign-in and must not be served; unset LUCID_DEV.")
    if missing := [name for name in ("LUCID_DATABASE_URL", "LUCID_REDIS_URL", "LUCID_PUBLIC_URL") if not text(name)]:
        raise Refusal(f"Set {' and '.join(missing)}, or use `lucid serve`, which brings its own servers.")
    if len(text("LUCID_SECRET_KEY")) < SHORTEST_SECRET_KEY:
        raise Refusal(
            f"Set LUCID_SECRET_KEY to the same random text of {SHORTEST_SECRET_KEY} characters or more "
            "for every process; `openssl rand -hex 32` makes one."
        )
    django.setup()
    call_command("check_servers", skip_checks=False)


def _become(role: Child) -> NoReturn:
    """Replaces this process, so that the operator's signals and exit statuses pass through nothing."""
    sys.stdout.flush()
    os.execve(role.command[0], role.command, role.options["env"])
