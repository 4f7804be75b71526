"""Each check returns what it found, or raises `Trouble` with what to fix."""

from collections.abc import Callable
from typing import Any

import redis
from django.apps import apps
from django.conf import settings
from django.core.mail import get_connection
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from agents.models import GlobalPause
from lucid import health, heartbeats
from lucid.embedded.beside import unreachable_database
from lucid.embedded.home import Home
from lucid.embedded.instance import is_running
from lucid.environment import text
from network.encoder import ModelUnavailableError, encode, encoder_name
from network.encoder.store import model_folder
from network.pretrained import needed_models


class Trouble(Exception):
    pass


def database() -> str:
    _require_running("LUCID_DATABASE_URL")
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise Trouble(unreachable_database(error)) from None
    return "PostgreSQL answers."


def schema() -> str:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise Trouble("It is older than this Lucid; back the database up and run `lucid migrate`.")
    return "It is up to date."


def broker() -> str:
    _require_running("LUCID_REDIS_URL")
    try:
        heartbeats.ages()
    except (redis.RedisError, ValueError) as error:
        cause = str(error).rstrip(".")
        raise Trouble(f"Cannot reach it ({cause}); check LUCID_REDIS_URL and that the server is running.") from None
    return "It answers."


def worker() -> str:
    return _heard_from("worker")


def beat() -> str:
    return _heard_from("beat")


def agents() -> str:
    if GlobalPause.objects.exists():
        raise Trouble("An administrator has paused them all; resume them in the admin.")
    return "They are not paused."


def encoder() -> str:
    if missing := [name for name in needed_models() if not model_folder(name).is_dir()]:
        raise Trouble(f"This machine lacks {' and '.join(missing)}; run `lucid fetch_models`.")
    try:
        encode(["A sentence to try."])
    except ModelUnavailableError as error:
        raise Trouble(error) from None
    except (OSError, RuntimeError, ValueError):
        folder = model_folder(encoder_name())
        raise Trouble(f"Its files are damaged; delete {folder} and run `lucid fetch_models`.") from None
    return f"{encoder_name()} works."


def vectors() -> str:
    stored = [model for model in apps.get_models() if {"vector", "encoder"} <= {f.name for f in model._meta.fields}]
    foreign = sum(model._base_manager.exclude(vector=None).exclude(encoder=encoder_name()).count() for model in stored)
    if foreign:
        raise Trouble(f"Another encoder made {foreign:,} of them, which match nothing; run `lucid reembed`.")
    return "All are this encoder's."


def endpoint() -> str:
    if settings.LUCID_BRAIN != "openai":
        return "The local brain needs none."
    from agents.brains.hosted import check_endpoint  # The SDK takes a while to import.

    if advice := check_endpoint():
        raise Trouble(advice)
    return f"{settings.LUCID_MODEL} calls tools."


def mail() -> str:
    if not settings.LUCID_MAIL:
        return "It is off."
    try:
        with get_connection():
            return f"{settings.EMAIL_HOST} answers."
    except OSError as error:
        raise Trouble(f"Cannot use {settings.EMAIL_HOST} ({error}); check LUCID_SMTP_URL.") from None


Check = Callable[[], str]
# Each check, with the one that has to pass first.
CHECKS: dict[Check, Check | None] = {
    database: None,
    schema: database,
    broker: None,
    worker: broker,
    beat: broker,
    agents: schema,
    encoder: None,
    vectors: schema,
    endpoint: None,
    mail: None,
}


class Command(BaseCommand):
    help = "Check the database, broker, worker, Beat, encoder, model endpoint and mail, and say what to fix."
    requires_system_checks = ()

    def handle(self, **options: Any) -> None:
        passed: set[Check | None] = {None}
        troubles = 0
        for check, needed in CHECKS.items():
            mark, words = "-", "Not checked."
            if needed in passed:
                try:
                    mark, words = "ok", check()
                    passed.add(check)
                except Trouble as trouble:
                    mark, words, troubles = "FIX", str(trouble), troubles + 1
            self.stdout.write(f"{mark:<4}{check.__name__:<10}{words}")
            self.stdout.flush()
        if troubles:
            raise CommandError(f"{troubles} to fix.")


def _require_running(own_server: str) -> None:
    home = Home.configured()
    if not text(own_server) and not is_running(home):
        raise Trouble(f"Lucid is not running on {home.path}; start it with `lucid up` or `lucid serve`.")


def _heard_from(name: str) -> str:
    ages = heartbeats.ages()
    if name in health.silent(ages):
        remedy = "restart Lucid and read its output" if is_running(Home.configured()) else f"start `lucid {name}`"
        raise Trouble(f"It has not been heard from lately; {remedy}.")
    return f"Heard from {ages[name]:.0f} s ago."
