from typing import Any

from django.core.management.base import CommandError, CommandParser

from simulator.command import SimulatorCommand
from simulator.experiments import PARTS_BY_PHASE, play_phase, read_experiments

PHASES = list(PARTS_BY_PHASE)


class Command(SimulatorCommand):
    help = "Play the peers' side of an experiment, one phase at a time. You save the interest and watch."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--list", action="store_true", help="Show the experiments, each with its interest.")
        parser.add_argument("--experiment-id", choices=list(read_experiments()))
        parser.add_argument("--phase", choices=PHASES)

    def handle(self, *args: Any, **options: Any) -> None:
        experiments = read_experiments()
        if options["list"]:
            for experiment in experiments.values():
                self.stdout.write(f"{experiment.id}\n  Save this interest: {experiment.interest}")
            self.stdout.write(f"Phases, in order: {', '.join(PHASES)}")
            return
        if not options["experiment_id"] or not options["phase"]:
            raise CommandError("Give --experiment-id and --phase, or --list to see the experiments.")

        experiment, phase = experiments[options["experiment_id"]], options["phase"]
        with self.connect(options) as lucid:
            told = play_phase(lucid, experiment, phase=phase)
        if not told:
            self.stdout.write(f"The peers are here. Save this interest: {experiment.interest}")
        for part, is_new in told.items():
            self.stdout.write(f"{part.capitalize()}{'' if is_new else ' (already told)'}: {experiment.parts[part]}")
        if phase != PHASES[-1]:
            self.stdout.write(f"Next: --phase {PHASES[PHASES.index(phase) + 1]}")
