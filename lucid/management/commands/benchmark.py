from collections.abc import Callable, Iterator
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from lucid.trials import economy, filler, latency, throughput
from lucid.trials.figures import Figure
from lucid.trials.rig import Rig, running_rig

PARTS = ("routing", "request", "index", "memory", "idle", "workspace", "wakes", "inputs", "backlog")


class Command(BaseCommand):
    help = "Measure a temporary Lucid, each figure beside its baseline. Your own data is never touched."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--users", type=int, nargs="+", default=[1_000, 10_000], help="the sizes, 600 or more")
        parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
        parser.add_argument("--seed", type=int, default=1)

    def handle(self, *args: Any, users: list[int], only: list[str], seed: int, **options: Any) -> None:
        sizes = sorted({max(size, throughput.WAKES) for size in users})
        with running_rig() as rig:
            if "routing" in only:
                self._show(economy.findings_kept(rig))
            medians: list[float] = []
            for size in sizes if set(only) - {"routing"} else ():
                self.stdout.write(f"\n{size:,} users, {size * filler.OFFERS_PER_USER:,} offers, {size:,} open requests")
                self.stdout.flush()
                filler.fill(users=size, seed=seed)
                for name, measure in _parts(
                    rig, size, medians, small=size == sizes[0], large=size == sizes[-1]
                ).items():
                    if name in only:
                        self._show(measure())

    def _show(self, figures: Iterator[Figure]) -> None:
        for figure in figures:
            self.stdout.write(str(figure))
            self.stdout.flush()


def _parts(
    rig: Rig, size: int, medians: list[float], *, small: bool, large: bool
) -> dict[str, Callable[[], Iterator[Figure]]]:
    parts: dict[str, Callable[[], Iterator[Figure]]] = {
        "request": lambda: latency.one_request(rig, users=size, medians=medians),
        "index": economy.index_recall,
    }
    if small:
        parts["memory"] = lambda: economy.memory(rig)
    if large:
        parts |= {
            "idle": lambda: economy.idle(rig),
            "workspace": lambda: latency.workspace(rig),
            "wakes": lambda: throughput.wakes_per_second(rig),
            "inputs": lambda: throughput.inputs_per_second(rig),
            "backlog": lambda: latency.behind_a_backlog(rig),
        }
    return parts
