"""Whether a text bears out a claim or speaks against it, by a small model trained on English inference."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from network.encoder.transformer import load_transformer

ENTAILMENT_MODEL = "cross-encoder/nli-MiniLM2-L6-H768"


@dataclass(frozen=True)
class Bearing:
    """Two probabilities. The remainder is that the text does not say."""

    supports: float
    contradicts: float


def bearings(text: str, claims: Sequence[str]) -> list[Bearing]:
    model = load_transformer(ENTAILMENT_MODEL, occasional=True)
    head = _head(model.folder)
    found = {}
    for index, states in model.read([model.tokenize(text, claim).ids for claim in claims]):
        hidden = np.tanh(head["classifier.dense.weight"] @ states[0] + head["classifier.dense.bias"])
        odds = np.exp(head["classifier.out_proj.weight"] @ hidden + head["classifier.out_proj.bias"])
        chances = dict(zip(model.labels, (odds / odds.sum()).tolist(), strict=True))
        found[index] = Bearing(chances["entailment"], chances["contradiction"])
    return [found[index] for index in range(len(claims))]


@cache
def _head(folder: Path) -> dict[str, NDArray[np.float32]]:
    with np.load(folder / "classifier.npz") as stored:
        return dict(stored)
