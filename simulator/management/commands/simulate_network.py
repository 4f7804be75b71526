import secrets
import time
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Any

from django.core.management.base import CommandError, CommandParser

from simulator.command import SimulatorCommand
from simulator.crowd import OBSERVATIONS_AT_ONCE, observations, register_crowd


class Command(SimulatorCommand):
    help = "Add a seeded crowd of synthetic users, who tell their agents model-written observations."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--seed", required=True, help="The same seed reuses its users.")
        parser.add_argument("--mode", choices=["once", "continuous"], required=True)
        parser.add_argument("--interval-ms", type=int, help="Between observations (once: 0, continuous: 2000).")
        parser.add_argument("--run-id", help="The same run id repeats exactly, and adds nothing. By default a new one.")

    def handle(self, *args: Any, **options: Any) -> None:
        is_once = options["mode"] == "once"
        interval = options["interval_ms"]
        if interval is None:
            interval = 0 if is_once else 2_000
        if not 0 <= interval <= 86_400_000:
            raise CommandError("--interval-ms must be between 0 and 86400000, which is one day.")
        seed, run_id = options["seed"], options["run_id"] or secrets.token_hex(4)
        stream = islice(observations(seed=seed, run_id=run_id), OBSERVATIONS_AT_ONCE if is_once else None)

        were_new: Counter[bool] = Counter()
        with self.connect(options) as lucid, suppress(KeyboardInterrupt):
            crowd = register_crowd(lucid, seed=seed)
            self.stdout.write(
                f"Run {run_id}, with {len(crowd)} synthetic users.{'' if is_once else ' Ctrl-C stops it.'}"
            )
            for observation in stream:
                is_new = lucid.tell(crowd[observation.member], observation.text, key=observation.key)
                were_new[is_new] += 1
                if is_new:
                    self.stdout.write(f"  user {observation.member + 1}: {observation.text}")
                    self.stdout.flush()
                time.sleep(interval / 1000)
        self.stdout.write(f"{were_new[True]} observations added, {were_new[False]} already there.")
