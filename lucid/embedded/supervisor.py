"""Starts child processes, restarts those that die, and leaves none behind."""

import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from lucid.embedded import Refusal
from lucid.embedded.home import write_private

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
STOP_SECONDS = 10
# A child that keeps dying sooner than this is restarted after longer and longer pauses.
STEADY_SECONDS = 30
PR_SET_PDEATHSIG = 1


@dataclass
class Child:
    name: str
    command: list[str]
    log: Path | None = None
    stop_signal: signal.Signals = signal.SIGTERM
    options: dict[str, Any] = field(default_factory=dict)

    process: psutil.Popen = field(init=False)
    started_at: float = field(init=False, default=0)
    restart_at: float | None = field(init=False, default=None)
    pause: float = field(init=False, default=0)

    def start(self) -> None:
        with ExitStack() as files:
            output = files.enter_context(self.log.open("ab")) if self.log else None
            # In a session of its own, Ctrl-C does not reach it, so that children stop in order.
            self.process = psutil.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                start_new_session=True,
                preexec_fn=_stop_with_parent(self.stop_signal),
                **{"stdout": output, "stderr": output, **self.options},
            )
        self.started_at, self.restart_at = time.monotonic(), None

    @property
    def advice(self) -> str:
        return f"see {self.log}" if self.log else "see its messages above"


class Supervisor:
    """The caller holds the home's lock, so whatever `record` lists was left by a run that is over."""

    def __init__(self, record: Path) -> None:
        self.record = record
        self.children: list[Child] = []

    def __enter__(self) -> "Supervisor":
        with suppress(FileNotFoundError):
            for entry in reversed(json.loads(self.record.read_text())):
                if orphan := _find_process(entry["pid"], entry["created"]):
                    _stop(orphan, entry["stop_signal"])
        return self

    def __exit__(self, *exception: object) -> None:
        # A second Ctrl-C must not cut the stop short.
        handlers = {number: signal.signal(number, signal.SIG_IGN) for number in STOP_SIGNALS}
        for child in reversed(self.children):
            if child.restart_at is None:
                _stop(child.process, child.stop_signal)
                child.process.poll()
        self.record.unlink(missing_ok=True)
        for number, handler in handlers.items():
            signal.signal(number, handler)

    def start(self, child: Child) -> None:
        child.start()
        self.children.append(child)
        self._write_record()

    def run(self, task: Child) -> int:
        """Runs a child that is meant to end, while watching the others."""
        task.start()
        try:
            while (status := task.process.poll()) is None:
                self.restart_dead()
                time.sleep(0.05)
            return int(status)
        finally:
            _stop(task.process, task.stop_signal)

    def wait_until(self, ready: Callable[[], bool], *, what: str, seconds: float) -> None:
        """At the start a death is a mistake to report, and not an accident to recover from."""
        deadline = time.monotonic() + seconds
        while not ready():
            for child in self.children:
                if child.process.poll() is not None:
                    raise Refusal(f"The {child.name} process stopped while starting; {child.advice}.")
            if time.monotonic() > deadline:
                raise Refusal(f"{what} did not answer within {seconds:.0f} seconds; {self.children[-1].advice}.")
            time.sleep(0.05)

    def restart_dead(self) -> None:
        now = time.monotonic()
        for child in self.children:
            if child.restart_at is None and (status := child.process.poll()) is not None:
                _kill_group(child.process.pid)
                steady = now - child.started_at > STEADY_SECONDS
                child.pause = 0.25 if steady else min(max(child.pause * 2, 0.25), STEADY_SECONDS)
                child.restart_at = now + child.pause
                print(f"The {child.name} process stopped (status {status}); restarting it.", file=sys.stderr)
            elif child.restart_at is not None and child.restart_at <= now:
                child.start()
                self._write_record()

    def _write_record(self) -> None:
        entries = [
            {"name": c.name, "pid": c.process.pid, "created": c.process.create_time(), "stop_signal": c.stop_signal}
            for c in self.children
        ]
        write_private(self.record, json.dumps(entries))


def interrupt_on_stop_signals() -> None:
    """Makes every request to stop unwind the stack as Ctrl-C does, so that children are stopped on the way."""
    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # `nohup` is obeyed.
            signal.signal(number, signal.default_int_handler)


def _find_process(pid: int, created: float) -> psutil.Process | None:
    """Process ids are reused, so a process is known by its id and its time of birth."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if abs(process.create_time() - created) < 2 and _alive(process):
            return process
    return None


def _alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _stop(process: psutil.Process, stop_signal: int) -> None:
    family = [process]
    with suppress(psutil.Error):
        family += process.children(recursive=True)
        process.send_signal(stop_signal)
    deadline = time.monotonic() + STOP_SECONDS
    while _alive(process) and time.monotonic() < deadline:
        time.sleep(0.02)
    for member in family:  # PostgreSQL's children leave its process group.
        with suppress(psutil.Error):
            member.kill()
    _kill_group(process.pid)


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def _stop_with_parent(stop_signal: int) -> Callable[[], object] | None:
    """Linux can tell a child that its parent was killed. Elsewhere the next run stops the orphans."""
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(PR_SET_PDEATHSIG, int(stop_signal))
