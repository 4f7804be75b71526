"""What matching loses by asking few, and what a network costs while nothing happens."""

import time
from collections.abc import Iterator
from contextlib import suppress

import psutil
from django.conf import settings
from django.db import connection, transaction

from lucid.trials.figures import Figure
from lucid.trials.rig import Rig
from network.encoder import Vector, encode
from network.nearest import nearest_offers
from network.users import register_user
from simulator.evaluation import evaluate
from simulator.world import load_world

NEAREST = 20
IDLE_SWEEPS = 3
PREVIEWED = "Which plumber did tamsin okoro use, and is Brightwater any good?"


def findings_kept(rig: Rig) -> Iterator[Figure]:
    """On an empty network, the same world once with each routing."""
    world = load_world("everyday")
    matched = evaluate(rig.lucid, world, order="observations-first")
    rig.restart_worker(LUCID_ROUTING="everyone")
    everyone = evaluate(rig.lucid, world, order="observations-first")
    rig.restart_worker()
    kept = matched["recall"] / everyone["recall"]
    yield Figure(
        "Helpful findings kept on the everyday world",
        f"{kept:.0%} (recall {matched['recall']}, {matched['wakes']:,} wakes)",
        f"recall {everyone['recall']} and {everyone['wakes']:,} wakes with LUCID_ROUTING=everyone",
        "≥ 95%",
        kept >= 0.95,
    )


def index_recall() -> Iterator[Figure]:
    def nearest(vector: Vector) -> set[object]:
        return {hit.id for hit in nearest_offers(vector, users=NEAREST, without_users=())[:NEAREST]}

    vectors = list(encode([need.text for need in load_world("everyday").needs]))
    began = time.perf_counter()
    indexed = [nearest(vector) for vector in vectors]
    between = time.perf_counter()
    connection.close()  # A plan that the server has kept would use the index regardless.
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_indexscan = off")
        exact = [nearest(vector) for vector in vectors]
    milliseconds = [1000 * seconds / len(vectors) for seconds in (between - began, time.perf_counter() - between)]
    recall = sum(len(found & true) for found, true in zip(indexed, exact, strict=True)) / sum(map(len, exact))
    yield Figure(
        f"Nearest {NEAREST} offers found by the index",
        f"{recall:.1%}, in {milliseconds[0]:.0f} ms",
        f"exact search, in {milliseconds[1]:.0f} ms",
        "≥ 95%",
        recall >= 0.95,
    )


def idle(rig: Rig) -> Iterator[Figure]:
    rig.settle()
    before = rig.lucid.diagnostics()
    rig.wait(lambda: False, seconds=IDLE_SWEEPS * settings.LUCID_SWEEP_SECONDS)
    after = rig.lucid.diagnostics()
    wakes, calls = (after[name] - before[name] for name in ("wakes", "model_calls"))
    yield Figure("An idle network", f"{wakes} wakes, {calls} model calls", "", "none", not wakes and not calls)


def memory(rig: Rig) -> Iterator[Figure]:
    """Shared pages are counted once (PSS) where the system says how, and otherwise in each process."""
    # The web process loads the gate's models at its first preview, and the name model at the first doubtful name.
    with rig.browser(register_user(display_name="Asker", context_approved=True)) as browser:
        browser.post("/ask/", data={"text": PREVIEWED}).raise_for_status()
    megabytes: dict[str, float] = {}
    for child in rig.supervisor.children:
        for process in (child.process, *child.process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                used = process.memory_full_info()
                megabytes[child.name] = megabytes.get(child.name, 0) + getattr(used, "pss", used.rss) / 1e6
    parts, total = ", ".join(f"{name} {size:.0f}" for name, size in megabytes.items()), sum(megabytes.values())
    yield Figure("Whole stack in memory", f"{total:,.0f} MB ({parts})", "", "≤ 1,500 MB", total <= 1500)
