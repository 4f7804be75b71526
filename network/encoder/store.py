"""The folder of converted models, shared by every Lucid process on the machine."""

import hashlib
import re
import subprocess
import sys
from pathlib import Path

from django.conf import settings
from filelock import FileLock

# Raise this when conversion writes something different, so that old folders are not loaded.
FORMAT = 1


class ModelUnavailableError(Exception):
    """A model cannot be used. The message is one sentence that says what to do."""


def model_folder(name: str) -> Path:
    readable = re.sub(r"[^\w.-]", "-", Path(name).name)
    digest = hashlib.sha256(f"{FORMAT}:{name}".encode()).hexdigest()[:8]
    return Path(settings.LUCID_CACHE) / "models" / f"{readable}-{digest}"


def fetch_model(name: str) -> Path:
    """The folder of a converted model. Only the first call for a name downloads anything."""
    folder = model_folder(name)
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                _convert_in_child(name, folder)
    except OSError as error:
        raise ModelUnavailableError(
            f"Cannot write to {folder.parent} ({error.strerror}): set LUCID_CACHE to a folder that you can write to."
        ) from error
    return folder


def _convert_in_child(name: str, folder: Path) -> None:
    """Conversion takes about 1 GB, which only the end of a process is sure to give back."""
    script = Path(__file__).with_name("conversion.py")
    child = subprocess.run(
        [sys.executable, "-P", str(script), name, str(folder)], stdout=subprocess.PIPE, text=True, check=False
    )
    if not folder.is_dir():
        unexplained = f"Converting {name} stopped with status {child.returncode}: free 2 GB of memory and try again."
        raise ModelUnavailableError(child.stdout.strip() or unexplained)
