"""The faults. Each returns once it is over: the thing is dead, thawed or emptied, and Lucid is left to cope."""

import random
import time
from collections.abc import Callable
from contextlib import suppress

import psutil
import redis
from django.conf import settings

from agents.models import Wake
from lucid.embedded import roles
from lucid.trials.rig import Rig
from network import queue
from network.models import Mailbox, Offer, Request
from network.offers import match_later


def kill_mid_wake(rig: Rig, chance: random.Random) -> None:
    _caught_mid_wake(rig).kill()


def freeze_past_lease(rig: Rig, chance: random.Random) -> None:
    frozen = _caught_mid_wake(rig)
    try:
        rig.wait(lambda: False, seconds=settings.LUCID_LEASE_SECONDS + 2 * settings.LUCID_SWEEP_SECONDS)
    finally:
        frozen.resume()


def flush_broker(rig: Rig, chance: random.Random) -> None:
    """The worker is held meanwhile, so that there are tasks to lose."""
    worker = rig.child("worker").process
    worker.suspend()
    try:
        time.sleep(chance.uniform(0.2, 0.8))
        with redis.Redis.from_url(settings.LUCID_REDIS_URL) as broker:
            broker.flushall()
    finally:
        worker.resume()


def deliver_twice(rig: Rig, chance: random.Random) -> None:
    requests = list(Request.objects.order_by("-created_at").values_list("pk", flat=True)[:5])
    offers = list(Offer.objects.order_by("-created_at").values_list("pk", flat=True)[:5])
    for _ in range(2):
        for user_id in Mailbox.objects.values_list("pk", flat=True):
            queue.send_after_commit("agents.wake", str(user_id))
        for pk in requests:
            queue.send_after_commit("network.match_request", str(pk))
        match_later(offers)


def second_beat(rig: Rig, chance: random.Random) -> None:
    """The second one stays for the rest of the run; later turns kill either."""
    beats = [child for child in rig.supervisor.children if child.name == "beat"]
    if len(beats) == 1:
        rig.supervisor.start(roles.beat())
    else:
        with suppress(psutil.NoSuchProcess):
            chance.choice(beats).process.kill()


def _killer(name: str) -> Callable[[Rig, random.Random], None]:
    def kill(rig: Rig, chance: random.Random) -> None:
        child = rig.child(name)
        rig.require(lambda: child.restart_at is None and child.process.poll() is None, what=f"the {name}")
        old = child.process
        for process in [old, *old.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        rig.require(lambda: child.process is not old, what=f"the {name} to be restarted")

    return kill


def _caught_mid_wake(rig: Rig) -> psutil.Process:
    """A pool process, stopped while it holds a claim."""
    caught: list[psutil.Process] = []

    def running() -> set[object]:
        return set(Wake.objects.filter(state=Wake.State.RUNNING).values_list("execution_id", flat=True))

    def catch() -> bool:
        pool = rig.pool()
        if not pool or not running():
            return False
        # Of the stopped processes, the one with a claim is the one whose claim outlasts the others' going on.
        with suppress(psutil.NoSuchProcess):
            pool[0].suspend()
            before = running()
            outlasted = before and not rig.wait(lambda: not before & running(), seconds=0.5, poll=0.02)
            # It may also be one that the fault before has just killed.
            if outlasted and pool[0].status() == psutil.STATUS_STOPPED:
                caught.append(pool[0])
                return True
            pool[0].resume()
        return False

    rig.require(catch, what="a wake to interrupt", seconds=120, poll=0.002)
    return caught[0]


# Each with how often it comes up.
FAULTS: dict[str, tuple[Callable[[Rig, random.Random], None], int]] = {
    "kill a worker mid-wake": (kill_mid_wake, 5),
    "freeze a worker past its lease": (freeze_past_lease, 1),
    "flush the broker": (flush_broker, 5),
    "restart the broker": (_killer("broker"), 2),
    "restart PostgreSQL": (_killer("database"), 2),
    "run two Beats": (second_beat, 1),
    "deliver tasks twice": (deliver_twice, 5),
    "kill the web server": (_killer("web"), 1),
}
