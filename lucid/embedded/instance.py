"""One Lucid at a time runs on a home, and commands beside it learn from the home how to reach it."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lucid.embedded import Refusal
from lucid.embedded.home import Home, write_private
from lucid.environment import text

SHARED_SETTINGS = ("LUCID_PUBLIC_URL", "LUCID_DEV", "LUCID_DATABASE_URL", "LUCID_REDIS_URL", "LUCID_SECRET_KEY")


class HomeInUse(Refusal):
    pass


@contextmanager
def lock_home(home: Home) -> Iterator[None]:
    """The system releases the lock however its holder ends."""
    home.create()
    with (home.path / "lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if is_running(home) and "pid" in (record := _record(home)):
                raise HomeInUse(
                    f"Lucid is already running on {home.path} at {record['settings']['LUCID_PUBLIC_URL']} "
                    f"(process {record['pid']}); use `lucid open` to sign in, or set LUCID_HOME for a second one."
                ) from None
            raise HomeInUse(f"Another lucid command is using {home.path}; let it finish and try again.") from None
        if not home.secret_key():
            home.keep_secret_key()
        yield


@contextmanager
def announce_instance(home: Home) -> Iterator[None]:
    settings = {name: text(name) for name in SHARED_SETTINGS}
    write_private(home.path / "instance.json", json.dumps({"pid": os.getpid(), "settings": settings}))
    try:
        with (home.path / "running").open("a") as running:
            fcntl.flock(running, fcntl.LOCK_EX)
            yield
    finally:
        # Links that a command makes while Lucid is stopped should still lead to it.
        address = {"settings": {"LUCID_PUBLIC_URL": settings["LUCID_PUBLIC_URL"]}}
        write_private(home.path / "instance.json", json.dumps(address))


def is_running(home: Home) -> bool:
    """True once `up` or `serve` has started the servers. A management command that holds the home does not count."""
    try:
        with (home.path / "running").open() as running:
            fcntl.flock(running, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def adopt_instance_settings(home: Home) -> None:
    """Call this before the settings are imported. A command that names another database is left alone."""
    settings = _record(home).get("settings", {})
    if not settings or text("LUCID_DATABASE_URL") not in ("", settings.get("LUCID_DATABASE_URL")):
        return
    if is_running(home):
        os.environ.update(settings)
    else:
        os.environ.setdefault("LUCID_PUBLIC_URL", settings["LUCID_PUBLIC_URL"])


def _record(home: Home) -> dict[str, Any]:
    try:
        return dict(json.loads((home.path / "instance.json").read_text()))
    except (OSError, ValueError):
        return {}
