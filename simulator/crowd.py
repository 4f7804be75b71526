"""A seeded crowd of synthetic users, and an endless, repeatable stream of their observations."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass

from simulator.client import Lucid, User
from simulator.world import BUNDLED, read_world

CROWD = 8
OBSERVATIONS_AT_ONCE = 3 * CROWD


@dataclass(frozen=True)
class Observation:
    member: int
    key: str
    text: str


def register_crowd(lucid: Lucid, *, seed: str) -> list[User]:
    return [
        lucid.register(f"network-{seed}-{number}", f"Synthetic user {number} of crowd {seed}")
        for number in range(1, CROWD + 1)
    ]


def observations(*, seed: str, run_id: str) -> Iterator[Observation]:
    texts = [item.text for item in read_world(BUNDLED / "everyday").items]
    random.Random(repr((seed, run_id))).shuffle(texts)
    for number, text in enumerate(itertools.cycle(texts)):
        yield Observation(number % CROWD, f"{run_id}-{number}", text)
