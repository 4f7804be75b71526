from typing import Any

from simulator.command import SimulatorCommand
from simulator.demo import PREFIX


class Command(SimulatorCommand):
    help = "Remove the demo's synthetic users, and nobody else."

    def handle(self, *args: Any, **options: Any) -> None:
        with self.connect(options) as lucid:
            lucid.remove_users(PREFIX)
        self.stdout.write("The synthetic neighbours are gone.")
