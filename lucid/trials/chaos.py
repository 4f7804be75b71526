"""Runs faults against live traffic, and then accounts for everything that Lucid acknowledged."""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from django.core.cache import cache
from django.db.models import Q
from django.utils import timezone
from redis import RedisError

from agents.models import Wake
from discovery.models import Finding
from lucid.audit import audit
from lucid.trials.faults import FAULTS
from lucid.trials.rig import Rig
from lucid.trials.traffic import Traffic
from network.models import Delivery, Event, Mailbox, Message

# A mailbox that has not moved for this long after a fault is stuck.
STUCK_SECONDS = 120
# Faults come back to back, so that most strike a Lucid that is still recovering.
BURST = 4


@dataclass
class Outcome:
    faults: Counter[str] = field(default_factory=Counter)
    # For each burst, the seconds from its end until all mail that was then due had been handled.
    resumed: list[float] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def run_chaos(rig: Rig, *, seed: int, faults: int, seconds: float, say: Callable[[str], None]) -> Outcome:
    chance, outcome = random.Random(seed), Outcome()
    traffic = Traffic(rig.lucid, seed=seed)
    traffic.start()
    rig.require(lambda: len(traffic.acknowledged) >= 10, what="traffic")
    rig.require(Message.objects.exists, what="the first request")
    deadline = time.monotonic() + seconds
    schedule = islice(_schedule(chance), faults)
    while time.monotonic() < deadline and (burst := list(islice(schedule, BURST))):
        for name in burst:
            rig.require(_servers_answer, what="the servers")
            FAULTS[name][0](rig, chance)
        if (took := _time_to_resume(rig)) is None:
            outcome.problems.append(f"Work had not resumed {STUCK_SECONDS} seconds after this: {', '.join(burst)}.")
            break
        outcome.faults.update(burst)
        outcome.resumed.append(took)
        say(f"{outcome.faults.total()}/{faults} {', '.join(burst)}: work resumed in {took:.1f} s")
    traffic.stopping.set()
    rig.require(lambda: not traffic.is_alive(), what="the last write to be answered")
    if not outcome.problems:
        rig.settle()
    _account(outcome, traffic)
    return outcome


def _schedule(chance: random.Random) -> Iterator[str]:
    """Every kind once, so that a short run meets them all, and then by weight."""
    yield from chance.sample(list(FAULTS), len(FAULTS))
    while True:
        yield from chance.choices(list(FAULTS), [weight for _, weight in FAULTS.values()])


def _servers_answer() -> bool:
    with suppress(RedisError):
        cache.get("anything")
        return Mailbox.objects.exists()
    return False


def _time_to_resume(rig: Rig) -> float | None:
    started, then = time.monotonic(), timezone.now()
    owed = Delivery.objects.filter(outcome=Delivery.Outcome.UNREAD, due_at__lte=then)
    claimed = Wake.objects.filter(state=Wake.State.RUNNING, started_at__lte=then)
    # Something that came after the fault must have been handled too, or an idle moment would pass for recovery.
    since = Wake.objects.filter(state=Wake.State.SETTLED, started_at__gt=then)
    if rig.wait(lambda: since.exists() and not owed.exists() and not claimed.exists(), seconds=STUCK_SECONDS):
        return time.monotonic() - started
    return None


def _account(outcome: Outcome, traffic: Traffic) -> None:
    stored = Event.objects.filter(key__startswith="chaos-", deliveries__isnull=False)
    found = Counter((str(user), key, text) for user, key, text in stored.values_list("author", "key", "text"))
    wrong = [one for one in traffic.acknowledged if found[one.user_id, one.key, one.text] != 1]
    unfinished = Delivery.objects.filter(Q(outcome="unread", parked=False) | Q(outcome="set-aside"))
    failures = {
        "Acknowledged writes that were lost or doubled": len(wrong),
        "Deliveries left unread or set aside": unfinished.count(),
        "Mailboxes still claimed": Mailbox.objects.exclude(execution_id=None).count(),
        "Traffic that broke off": int(not traffic.finished_cleanly),
        **{rule: len(ids) for rule, ids in audit().items()},
    }
    outcome.problems += [f"{what}: {number}" for what, number in failures.items() if number]
    outcome.counts = {
        "acknowledged writes": len(traffic.acknowledged),
        "wakes": Wake.objects.count(),
        "wakes that lost their worker": Wake.objects.filter(crashes__gt=0).count(),
        "failed wakes": Wake.objects.filter(state=Wake.State.FAILED).count(),
        "messages": Message.objects.count(),
        "findings": Finding.objects.count(),
    }
