"""Beat and the workers each leave the time in the broker, so that one's silence is not taken for the other's."""

from contextlib import suppress
from typing import Any

from celery import bootsteps
from celery.signals import after_task_publish
from django.core.cache import cache
from django.utils import timezone
from redis import RedisError

from agents.sweep import HEARTBEAT as SWEEP
from lucid.celery import app

KEYS = {"beat": "heartbeat:beat", "worker": "heartbeat:worker", "sweep": SWEEP}
WORKER_SECONDS = 5


def ages() -> dict[str, float]:
    """Seconds since each was heard from, or infinity. Raises if the broker does not answer."""
    heard, now = cache.get_many(KEYS.values()), timezone.now()
    return {name: (now - heard[key]).total_seconds() if key in heard else float("inf") for name, key in KEYS.items()}


def leave_heartbeat(name: str) -> None:
    with suppress(RedisError):
        cache.set(KEYS[name], timezone.now(), timeout=None)


@after_task_publish.connect
def _beat_has_sent(sender: str, **details: Any) -> None:
    if sender == "agents.sweep":
        leave_heartbeat("beat")


class WorkerHeartbeat(bootsteps.StartStopStep):
    """Runs in a worker's main process, which stays free while its children are busy with long wakes."""

    timer: Any = None

    def start(self, parent: Any) -> None:
        leave_heartbeat("worker")
        self.timer = parent.timer.call_repeatedly(WORKER_SECONDS, leave_heartbeat, ("worker",))

    def stop(self, parent: Any) -> None:
        if self.timer:
            self.timer.cancel()


app.steps["consumer"].add(WorkerHeartbeat)
