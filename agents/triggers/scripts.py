"""Finding and running the operator's scripts."""

import json
import os
import select
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import UUID

from django.conf import settings

from network.decoding import storable

MAX_OUTPUT = 8_000
# Linux refuses to start a program with a variable of 128 KiB.
MAX_VARIABLE = 100_000
POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Ending:
    ok: bool
    detail: str
    output: str = ""


def find_script(name: str) -> Path | None:
    """Links are followed first, so one that leads out of the folder is no script."""
    if name.startswith("/") or any(part.startswith(".") for part in Path(name).parts):
        return None
    with suppress(OSError, RuntimeError):
        folder = Path(settings.LUCID_SCRIPTS_DIR).resolve(strict=True)
        path = (folder / name).resolve(strict=True)
        if path.is_relative_to(folder) and path.is_file() and os.access(path, os.X_OK):
            return path
    return None


def installed_scripts() -> list[str]:
    folder = Path(settings.LUCID_SCRIPTS_DIR)
    names = (str(path.relative_to(folder)) for pattern in ("*", "*/*") for path in folder.glob(pattern))
    return sorted(filter(find_script, names))


def run_script(*, name: str, document: dict[str, Any], event_id: UUID, thread_id: UUID | None) -> Ending:
    """Call it outside any transaction."""
    if (path := find_script(name)) is None:
        return Ending(False, "The script is no longer installed.")
    whole = json.dumps(document)
    brief = json.dumps({"type": document["type"], "summary": document["summary"], "truncated": True})
    environment = {
        "TRIGGER_EVENT_TYPE": document["type"],
        "TRIGGER_EVENT_PAYLOAD": whole if len(whole) <= MAX_VARIABLE else brief,
        "TRIGGER_EVENT_ID": str(event_id),
        "TRIGGER_EVENT_THREAD_ID": str(thread_id or ""),
    }
    # The input is a file, so a script that never reads it holds nothing up.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, tempfile.TemporaryFile() as given:
        given.write(whole.encode())
        given.seek(0)
        try:
            process = subprocess.Popen(
                [path],
                env=environment,
                cwd=folder,
                stdin=given,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            return Ending(False, f"The script could not be started ({error.strerror}). Check its #! line.")
        with process:
            try:
                output, status = _watch(process)
            finally:
                # After a normal end too, so that nothing that it started outlives the time limit.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
    text = storable(output[:MAX_OUTPUT].decode(errors="replace")) + ("…" if len(output) > MAX_OUTPUT else "")
    if status is None:
        return Ending(False, f"The script was stopped after {settings.LUCID_SCRIPT_SECONDS:g} seconds.", text)
    return Ending(not status, f"The script ended with status {status}." if status else "Ran the script.", text)


def _watch(process: subprocess.Popen[bytes]) -> tuple[bytes, int | None]:
    """The start of its output, and its exit status unless the time ran out. The rest is read and dropped."""
    assert process.stdout
    deadline, output = time.monotonic() + settings.LUCID_SCRIPT_SECONDS, b""
    pipe = select.poll()
    pipe.register(process.stdout, select.POLLIN)
    while True:
        status = process.poll()
        if pipe.poll(0 if status is not None else POLL_SECONDS * 1000):
            if not (chunk := os.read(process.stdout.fileno(), 65_536)):
                break
            output += chunk[: MAX_OUTPUT + 1 - len(output)]
        if status is not None or time.monotonic() >= deadline:
            return output, status
    with suppress(subprocess.TimeoutExpired):
        process.wait(max(deadline - time.monotonic(), 0))
    return output, process.returncode
