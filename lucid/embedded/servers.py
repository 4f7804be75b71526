"""The embedded PostgreSQL and broker. They listen on private sockets only, so they need no port and no password."""

import os
import pwd
import shutil
import signal
import stat
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg
import redis

from lucid.embedded import Refusal
from lucid.embedded.home import Home, cache_folder, is_root
from lucid.embedded.programs import POSTGRES_VERSION, install_programs
from lucid.embedded.supervisor import Child, Supervisor

POSTGRES_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "jit": "off",  # Compiling costs more than any of Lucid's short queries.
    "random_page_cost": "1.1",
    "shared_buffers": "256MB",
    "maintenance_work_mem": "256MB",
    "log_checkpoints": "off",
    # A failed statement and an error's detail can quote what someone wrote.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}
THROW_AWAY_SETTINGS = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}


@contextmanager
def run_servers(
    home: Home, *, database: bool = True, broker: bool = True, throw_away: bool = False
) -> Iterator[Supervisor]:
    """The caller holds the home's lock, and may give the supervisor more children."""
    try:
        with Supervisor(home.path / "processes.json") as supervisor:
            if database or broker:
                programs = install_programs(cache_folder())
                _create_socket_folders(home)
                if broker:
                    _start_broker(supervisor, home, programs)
                if database:
                    _start_database(supervisor, home, programs, throw_away=throw_away)
            yield supervisor
    finally:
        if home.sockets.exists() and home.sockets.lstat().st_uid == os.geteuid():
            shutil.rmtree(home.sockets, ignore_errors=True)


def _create_socket_folders(home: Home) -> None:
    home.sockets.mkdir(mode=0o700, exist_ok=True)
    if home.sockets.is_symlink() or home.sockets.lstat().st_uid != os.geteuid():
        raise Refusal(f"{home.sockets} belongs to another user; remove it, or set LUCID_HOME to another folder.")
    home.sockets.chmod(0o711)
    # Nothing is listening, and a killed server's socket lock would stop the new one.
    shutil.rmtree(home.database_sockets, ignore_errors=True)
    _create_for_database(home.database_sockets)


def _start_broker(supervisor: Supervisor, home: Home, programs: Path) -> None:
    def answers() -> bool:
        try:
            with redis.Redis.from_url(f"unix://{home.broker_socket}") as client:
                return bool(client.ping())
        except redis.RedisError:
            return False

    # Nothing is saved to disk: PostgreSQL knows all the work.
    options = ["--port", "0", "--unixsocket", str(home.broker_socket), "--unixsocketperm", "600", "--save", ""]
    command = [str(programs / "valkey-server"), *options, "--loglevel", "warning", "--locale-collate", "C"]
    supervisor.start(Child("broker", command, log=home.log("broker"), options={"cwd": home.sockets}))
    supervisor.wait_until(answers, what="The broker", seconds=60)


def _start_database(supervisor: Supervisor, home: Home, programs: Path, *, throw_away: bool) -> None:
    def connect() -> psycopg.Connection[Any]:
        return psycopg.connect(
            host=str(home.database_sockets), port=5432, user="lucid", dbname="postgres", autocommit=True
        )

    def answers() -> bool:
        try:
            connect().close()
        except psycopg.OperationalError:
            return False
        return True

    if is_root() and (closed := [folder for folder in programs.parents if not folder.stat().st_mode & stat.S_IXOTH]):
        raise Refusal(
            f"PostgreSQL runs as the user nobody, who cannot enter {closed[-1]}; "
            "set LUCID_CACHE to a folder that every user can reach, or run lucid as an ordinary user."
        )
    if not home.database.exists():
        _create_cluster(home, programs, throw_away=throw_away)
    version = (home.database / "PG_VERSION").read_text().strip()
    if version != POSTGRES_VERSION:
        raise Refusal(
            f"{home.path} holds data of PostgreSQL {version}, and this Lucid runs {POSTGRES_VERSION}; "
            "run `lucid backup` with the Lucid that made it, then `lucid restore` into a new LUCID_HOME."
        )
    settings = POSTGRES_SETTINGS | (THROW_AWAY_SETTINGS if throw_away else {})
    command = [str(programs / "postgres"), "-D", _reachable(home.database), "-k", str(home.database_sockets)]
    command += [f"--{name}={value}" for name, value in settings.items()]
    options = _as_database_user(home.database)
    supervisor.start(Child("database", command, log=home.log("database"), stop_signal=signal.SIGINT, options=options))
    supervisor.wait_until(answers, what="PostgreSQL", seconds=300)
    with connect() as connection:
        if not connection.execute("SELECT FROM pg_database WHERE datname = 'lucid'").rowcount:
            connection.execute("CREATE DATABASE lucid")


def _create_cluster(home: Home, programs: Path, *, throw_away: bool) -> None:
    draft = home.path / "postgres.new"  # An interrupted first run must not look like a database.
    shutil.rmtree(draft, ignore_errors=True)
    _create_for_database(draft)
    command = [str(programs / "initdb"), "-D", _reachable(draft), "--username=lucid", "--auth=trust"]
    command += ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    command += ["--no-sync"] if throw_away else []
    with home.log("database").open("ab") as log:
        try:
            subprocess.run(command, stdout=log, stderr=log, check=True, **_as_database_user(draft))
        except subprocess.CalledProcessError as error:
            raise Refusal(f"Could not create the database; see {home.log('database')}.") from error
    draft.rename(home.database)


def _create_for_database(folder: Path) -> None:
    folder.mkdir(mode=0o700)
    if is_root():
        nobody = pwd.getpwnam("nobody")
        os.chown(folder, nobody.pw_uid, nobody.pw_gid)


def _as_database_user(data: Path) -> dict[str, Any]:
    """Options for `Popen`. PostgreSQL refuses to run as root, and has no use for Lucid's secrets."""
    options: dict[str, Any] = {"cwd": data, "env": {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}}
    if is_root():
        nobody = pwd.getpwnam("nobody")
        options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    return options


def _reachable(data: Path) -> str:
    """Root starts PostgreSQL inside its data folder, so the home around that can stay closed to other users."""
    return "/proc/self/cwd" if is_root() and sys.platform == "linux" else str(data)
