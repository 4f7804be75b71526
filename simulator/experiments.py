"""Scripted peers, for watching one interest take in an addition, a restatement, a correction and noise."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from simulator.client import Lucid

PARTS_BY_PHASE = {
    "setup": (),
    "baseline": ("answer",),
    "refinement": ("addition", "restatement"),
    "revision": ("correction", "noise"),
}
PARTS = [part for parts in PARTS_BY_PHASE.values() for part in parts]


@dataclass(frozen=True)
class Experiment:
    id: str
    interest: str
    parts: dict[str, str]


def read_experiments() -> dict[str, Experiment]:
    tables = tomllib.loads(Path(__file__).with_name("experiments.toml").read_text(encoding="utf-8"))
    return {
        name: Experiment(name, table["interest"], {part: table[part] for part in PARTS})
        for name, table in tables.items()
    }


def play_phase(lucid: Lucid, experiment: Experiment, *, phase: str) -> dict[str, bool]:
    """Each part has a peer of its own. Returns the phase's parts, each with whether it was new."""
    peers = {
        part: lucid.register(f"learning-{experiment.id}-{number}", f"Synthetic peer {number} ({experiment.id})")
        for number, part in enumerate(PARTS, 1)
    }
    told = {part: lucid.tell(peers[part], experiment.parts[part], key=part) for part in PARTS_BY_PHASE[phase]}
    lucid.settle()
    return told
