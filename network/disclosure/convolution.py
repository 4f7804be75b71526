"""The tagger's network: each layer lets a word see its neighbours, at a greater distance than the last."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Weights = dict[str, Matrix]

DISTANCES = (1, 2, 4, 1)


@dataclass(frozen=True)
class Pass:
    """`inputs` and `outputs` are each layer's, which learning needs."""

    chances: Matrix
    inputs: list[Matrix]
    outputs: list[Matrix]


def forward(weights: Weights, features: Matrix, kept: Matrix | None = None) -> Pass:
    """`kept` scales each layer's output. Learning uses it for dropout, and to blank the rows between two texts."""
    inputs: list[Matrix] = []
    outputs: list[Matrix] = []
    state = np.zeros((len(features), len(weights["bias0"])), dtype=np.float32)
    for layer, distance in enumerate((0, *DISTANCES)):
        inputs.append(np.hstack([shift(state, distance), state, shift(state, -distance)]) if layer else features)
        output = np.maximum(inputs[-1] @ weights[f"weight{layer}"] + weights[f"bias{layer}"], 0)
        outputs.append(output if kept is None else output * kept[layer])
        state = state + outputs[-1]
    scores = state @ weights["weight"] + weights["bias"]
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return Pass(odds / odds.sum(axis=1, keepdims=True), [*inputs, state], outputs)


def shift(rows: Matrix, distance: int) -> Matrix:
    shifted = np.zeros_like(rows)
    if distance > 0:
        shifted[distance:] = rows[:-distance]
    else:
        shifted[:distance] = rows[-distance:]
    return shifted
