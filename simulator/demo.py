"""Synthetic neighbours, so that a newcomer's first interest has someone to answer it."""

from pathlib import Path

from tqdm import tqdm

from simulator.client import Lucid
from simulator.world import BUNDLED, read_world

PREFIX = "demo-"
NEIGHBOURS = 30
NEIGHBOURS_AT_ONCE = 6


def load_demo(lucid: Lucid) -> int:
    """Returns how many observations were new."""
    items = read_world(BUNDLED / "everyday").items
    added = 0
    with tqdm(desc="Synthetic neighbours' agents are reading", total=len(items), unit="note", disable=None) as bar:
        # In rounds, so that the bar counts what agents have read and not just what was sent to them.
        for first in range(0, NEIGHBOURS, NEIGHBOURS_AT_ONCE):
            were_new = []
            for number in range(first, first + NEIGHBOURS_AT_ONCE):
                user = lucid.register(f"{PREFIX}{number + 1}", f"Synthetic neighbour {number + 1}")
                were_new += [lucid.tell(user, item.text, key=item.id) for item in items[number::NEIGHBOURS]]
            if any(were_new):
                lucid.settle(bar.refresh)
            added += sum(were_new)
            bar.update(len(were_new))
        lucid.settle(bar.refresh)  # an earlier, interrupted load may have left work
    return added


def suggested_interests() -> list[str]:
    return Path(__file__).with_name("demo_interests.txt").read_text(encoding="utf-8").splitlines()
