"""A backup is a tar file of two members: `database.dump`, in pg_dump's custom format, and `secret_key`."""

import os
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from django.conf import settings
from django.db import connection
from psycopg.conninfo import make_conninfo

from lucid.embedded import Refusal
from lucid.embedded.home import Home, write_private
from lucid.embedded.programs import install_programs
from lucid.environment import text

DUMP, KEY = "database.dump", "secret_key"


def write_backup(*, target: Path) -> None:
    """The dump is one snapshot, so Lucid may keep running."""
    if target.exists():
        raise Refusal(f"{target} already exists; choose another name.")
    if "django_migrations" not in connection.introspection.table_names():
        raise Refusal("This database holds no Lucid data to back up; check LUCID_HOME or LUCID_DATABASE_URL.")
    try:
        # The name appears only once the file is whole.
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".lucid-backup-") as name:
            folder = Path(name)
            _run_tool("pg_dump", "--format=custom", f"--file={folder / DUMP}")
            write_private(folder / KEY, settings.SECRET_KEY)
            draft = folder / "backup.tar"
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                with tarfile.open(fileobj=file, mode="w") as archive:
                    archive.add(folder / DUMP, DUMP)
                    archive.add(folder / KEY, KEY)
                file.flush()
                os.fsync(file.fileno())
            draft.rename(target)
    except OSError as error:
        raise Refusal(f"Cannot write {target} ({error.strerror}); choose another place.") from error


def restore_backup(*, source: Path) -> None:
    """All or nothing, and only into an empty database."""
    with tempfile.TemporaryDirectory(prefix="lucid-restore-") as name:
        folder = Path(name)
        _unpack(source, folder)
        if connection.introspection.table_names():
            raise Refusal(
                "This database already holds data; restore with LUCID_HOME set to a new folder, "
                "or LUCID_DATABASE_URL to an empty database."
            )
        key = (folder / KEY).read_text()
        if not text("LUCID_SECRET_KEY"):
            Home(settings.LUCID_HOME).keep_secret_key(key)
        elif key != settings.SECRET_KEY:
            raise Refusal(f"Set LUCID_SECRET_KEY to the backup's key, which `tar -xOf '{source}' {KEY}` prints.")
        portable = ["--no-owner", "--no-privileges", "--no-comments"]
        _run_tool("pg_restore", "--single-transaction", *portable, str(folder / DUMP))
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")  # A dump holds no statistics, and the planner needs them to choose the indexes.


def _unpack(source: Path, folder: Path) -> None:
    try:
        with tarfile.open(source) as archive:
            for name in (DUMP, KEY):
                member = archive.extractfile(name)
                if member is None:
                    raise KeyError(name)
                with (folder / name).open("wb") as file:
                    shutil.copyfileobj(member, file)
    except (tarfile.TarError, KeyError, EOFError) as error:
        raise Refusal(f"{source} is cut short or is not a file that `lucid backup` wrote; try another.") from error
    except OSError as error:
        raise Refusal(f"Cannot unpack {source} ({error.strerror}); check the path and the free space.") from error


def _run_tool(name: str, *arguments: str) -> None:
    database = connection.settings_dict
    address = {"dbname": database["NAME"], "user": database["USER"], "host": database["HOST"], "port": database["PORT"]}
    conninfo = make_conninfo(**{key: value for key, value in (address | database["OPTIONS"]).items() if value})
    # Other users can read a command line, but not an environment.
    password = {"PGPASSWORD": database["PASSWORD"]} if database["PASSWORD"] else {}
    command = [str(install_programs(settings.LUCID_CACHE) / name), "--no-password", f"--dbname={conninfo}", *arguments]
    result = subprocess.run(command, env=os.environ | password, capture_output=True, text=True, check=False)
    if result.returncode:
        cause = result.stderr.strip().partition("\n")[0]
        raise Refusal(f"No data was changed, because {name} failed ({cause}); put that right and try again.")
