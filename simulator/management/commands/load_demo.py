from typing import Any

from simulator.command import SimulatorCommand
from simulator.demo import NEIGHBOURS, load_demo, suggested_interests


class Command(SimulatorCommand):
    help = "Add clearly labelled synthetic users with model-written observations. Running it again adds nothing."

    def handle(self, *args: Any, **options: Any) -> None:
        with self.connect(options) as lucid:
            added = load_demo(lucid)
        news = f"with {added} new model-written notes" if added else "as they were"
        self.stdout.write(f"{NEIGHBOURS} synthetic neighbours are here, {news}. `lucid remove_demo` removes them.")
        self.stdout.write("Interests to try:")
        for interest in suggested_interests():
            self.stdout.write(f"  {interest}")
