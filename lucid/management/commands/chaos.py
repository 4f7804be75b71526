from statistics import median
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from lucid.trials.chaos import run_chaos
from lucid.trials.rig import running_rig


class Command(BaseCommand):
    help = "Break a temporary Lucid again and again under traffic, then audit it. Your own data is never touched."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--seed", type=int, default=1)
        parser.add_argument("--faults", type=int, default=200)
        parser.add_argument("--seconds", type=float, default=1800, help="start no further fault after this long")

    def handle(self, *args: Any, seed: int, faults: int, seconds: float, **options: Any) -> None:
        with running_rig() as rig:
            outcome = run_chaos(rig, seed=seed, faults=faults, seconds=seconds, say=self.stdout.write)
        lease = settings.LUCID_LEASE_SECONDS
        self.stdout.write(
            f"\n{'Fault':<32}{'times':>6}   seconds until work resumed (median, longest); lease {lease:g}"
        )
        for name, times in sorted(outcome.resumed.items()):
            self.stdout.write(f"{name:<32}{len(times):>6}   {median(times):.1f}, {max(times):.1f}")
        every = [took for times in outcome.resumed.values() for took in times]
        counts = {
            "faults": len(every),
            "resumed within a lease": sum(took <= lease for took in every),
            **outcome.counts,
        }
        self.stdout.write("\n" + "; ".join(f"{name}: {number:,}" for name, number in counts.items()))
        if outcome.problems:
            raise CommandError("\n".join(outcome.problems))
        self.stdout.write("Nothing was lost, doubled or stuck, and the audit passed.")
