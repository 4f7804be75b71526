"""Runs a management command on the same servers as Lucid, starting the embedded ones for it if need be."""

import os
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path

import django
import psycopg
from django.conf import settings
from django.core.management import execute_from_command_line, get_commands
from django.db import OperationalError, ProgrammingError, connections

from lucid.embedded import Refusal
from lucid.embedded.home import Home
from lucid.embedded.instance import SHARED_SETTINGS, HomeInUse, adopt_instance_settings, is_running, lock_home
from lucid.embedded.programs import install_programs
from lucid.embedded.servers import run_servers
from lucid.embedded.supervisor import interrupt_on_stop_signals
from lucid.environment import text

WITHOUT_SERVERS = {
    "check",
    "collectstatic",
    "diffsettings",
    "doctor",
    "fetch_models",
    "findstatic",
    "makemigrations",
    "sendtestemail",
    "spectacular",
    "startapp",
}
TRIALS = {"benchmark", "chaos"}


def open_link() -> None:
    home = Home.configured()
    home.check_owner()
    if not is_running(home) and not text("LUCID_DATABASE_URL"):
        raise Refusal(f"Lucid is not running on {home.path}; start it with `lucid up`.")
    manage(["sign_in_link"])


def manage(arguments: list[str]) -> None:
    if arguments[0] in TRIALS:
        with _temporary_home():
            execute_from_command_line(["lucid", *arguments])
        return
    home = Home.configured()
    adopt_instance_settings(home)
    django.setup()
    # makemigrations would like to read the applied migrations, and does its job without.
    warnings.filterwarnings("ignore", "Got an error checking a consistent migration history")
    with ExitStack() as stack:
        if _needs_servers(arguments):
            stack.enter_context(_servers(home))
        try:
            execute_from_command_line(["lucid", *arguments])
        except ProgrammingError as error:
            if isinstance(error.__cause__, psycopg.errors.UndefinedTable) and "--traceback" not in arguments:
                raise Refusal("The database lacks one of Lucid's tables; run `lucid migrate`.") from error
            raise
        except OperationalError as error:
            if connections["default"].connection is None and "--traceback" not in arguments:
                raise unreachable_database(error) from error
            raise


def unreachable_database(error: Exception) -> Refusal:
    cause = str(error).strip().splitlines()[0]
    return Refusal(f"Cannot reach PostgreSQL ({cause}); check LUCID_DATABASE_URL and that the server is running.")


@contextmanager
def _temporary_home() -> Iterator[None]:
    """A trial breaks things, so it is cut off from the user's servers, mail, model account and `.env`."""
    for name in (*SHARED_SETTINGS, "LUCID_BRAIN", "LUCID_ROUTING", "LUCID_SMTP_URL"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory(prefix="lucid-trial-") as folder, chdir(folder):
        home = Home(Path(folder).resolve())
        home.keep_secret_key()
        os.environ["LUCID_HOME"] = os.environ["LUCID_TRIAL"] = str(home.path)
        yield


def _needs_servers(arguments: list[str]) -> bool:
    name = arguments[0]
    app = get_commands().get(name)
    return not (app in (None, "simulator") or name in WITHOUT_SERVERS or {"-h", "--help"} & set(arguments))


@contextmanager
def _servers(home: Home) -> Iterator[None]:
    own_database, own_broker = not text("LUCID_DATABASE_URL"), not text("LUCID_REDIS_URL")
    with ExitStack() as stack:
        if (own_database or own_broker) and _take_turn(home, stack):
            interrupt_on_stop_signals()
            # A new home got its key only now, after the settings were read.
            settings.SECRET_KEY = text("LUCID_SECRET_KEY") or home.secret_key()
            stack.enter_context(run_servers(home, database=own_database, broker=own_broker))
            os.environ["LUCID_SERVERS_STARTED"] = str(home.path)
        if own_database:  # For `lucid dbshell`.
            os.environ["PATH"] = f"{text('PATH', os.defpath)}{os.pathsep}{install_programs(settings.LUCID_CACHE)}"
        yield


def _take_turn(home: Home, stack: ExitStack) -> bool:
    """Waits for the home's lock. False if a running Lucid, or the command that started this one, has the servers."""
    home.check_owner()
    waiting = False
    while not (is_running(home) or text("LUCID_SERVERS_STARTED") == str(home.path)):
        try:
            stack.enter_context(lock_home(home))
            return True
        except HomeInUse:
            if not waiting:
                print(f"Waiting for another lucid command on {home.path}...", file=sys.stderr)
            waiting = True
            time.sleep(0.2)
    return False
