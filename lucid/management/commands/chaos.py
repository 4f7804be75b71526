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
        self.stdout.write("")
        for name, number in {**outcome.faults, "faults in all": outcome.faults.total(), **outcome.counts}.items():
            self.stdout.write(f"{number:>7,}  {name}")
        if times := outcome.resumed:
            lease = settings.LUCID_LEASE_SECONDS
            self.stdout.write(
                f"Work resumed within the lease of {lease:g} s after {sum(took <= lease for took in times)} of "
                f"{len(times)} bursts: median {median(times):.1f} s, longest {max(times):.1f} s."
            )
        if outcome.problems:
            raise CommandError("\n".join(outcome.problems))
        self.stdout.write("Nothing was lost, doubled or stuck, and the audit passed.")
