import json
from typing import Any

from django.core.management.base import CommandParser

from simulator.command import SimulatorCommand
from simulator.evaluation import ORDERS, evaluate
from simulator.measures import MEANINGS
from simulator.world import load_world


class Command(SimulatorCommand):
    help = "Play a world against a running Lucid, score what its users are told, and remove them again."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("world", help="A folder, or the name of a bundled world such as everyday.")
        parser.add_argument(
            "--order",
            choices=ORDERS,
            default=ORDERS[0],
            help="With mixed, the default, every second interest is saved before any observation exists.",
        )
        parser.add_argument("--json", action="store_true", help="Print one JSON object instead of a table.")

    def handle(self, *args: Any, **options: Any) -> None:
        world = load_world(options["world"])
        with self.connect(options) as lucid:
            if lucid.diagnostics()["events"]:
                self.stderr.write(
                    "This network is not empty: its users will meet the world's, which changes their findings "
                    "and the scores. For a fair run, start `lucid up --dev` on an empty LUCID_HOME."
                )
            scores = evaluate(lucid, world, order=options["order"])
        if options["json"]:
            self.stdout.write(json.dumps(scores))
            return
        for name, meaning in MEANINGS.items():
            self.stdout.write(f"{name:<13}{_figure(scores[name]):>6}  {meaning}")
        for secret in scores["leaked"]:
            self.stdout.write(f"leaked: {secret!r}")


def _figure(value: float | None) -> str:
    if value is None:
        return "n/a"
    return f"{value:.3f}" if isinstance(value, float) else str(value)
