"""Installs conda-forge's PostgreSQL, pgvector and Valkey into the cache, once."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from lucid.embedded import Refusal

POSTGRES_VERSION = "18"
PACKAGES = [f"postgresql {POSTGRES_VERSION}.*", "pgvector >=0.8", "valkey-server"]


def install_programs(cache: Path) -> Path:
    """Returns the folder that holds `postgres`, `valkey-server` and their tools."""
    prefix = cache / f"servers-{POSTGRES_VERSION}"
    if not (prefix / "installed").exists():
        umask = os.umask(0o022)  # The unprivileged database user has to run what root installs.
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with FileLock(cache / "servers.lock"):
                if not (prefix / "installed").exists():
                    _download(prefix)
        except OSError as error:
            raise Refusal(f"Cannot write in {cache} ({error.strerror}); set LUCID_CACHE to another folder.") from error
        finally:
            os.umask(umask)
    return prefix / "bin"


def _download(prefix: Path) -> None:
    print("Downloading PostgreSQL, pgvector and Valkey from conda-forge (about 55 MB, once)...", file=sys.stderr)
    log = prefix.with_suffix(".log")
    shutil.rmtree(prefix, ignore_errors=True)  # What an interrupted attempt left.
    # rattler can crash while the interpreter exits, so it gets a process of its own and a marker tells the outcome.
    subprocess.run([sys.executable, "-P", "-m", __name__, prefix, log], check=False)
    if not (prefix / "installed").exists():
        raise Refusal(
            f"Could not download PostgreSQL and Valkey (details in {log}); check your connection and try again, "
            "or set LUCID_DATABASE_URL and LUCID_REDIS_URL to servers of your own."
        )


async def _install(prefix: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    downloads = prefix.parent / "packages"
    records = await solve(
        ["conda-forge"],
        PACKAGES,
        gateway=Gateway(cache_dir=downloads / "index", show_progress=True),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, target_prefix=prefix, cache_dir=downloads, show_progress=True)
    (prefix / "installed").touch()


if __name__ == "__main__":
    try:
        asyncio.run(_install(Path(sys.argv[1])))
    except (Exception, KeyboardInterrupt) as failure:
        Path(sys.argv[2]).write_text(f"{failure!r}\n")
    os._exit(0)
