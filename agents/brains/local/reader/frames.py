"""A second opinion on a subject's mark, from the sentence with the subject blanked: "X makes me itch".

The encoder knows far more ways of saying a thing than the examples hold, and this is how that knowledge is used.
"""

from functools import cache
from pathlib import Path

import numpy as np

from agents.brains.local.reader.features import MARKS, TRAINED_WITH, Mark
from agents.brains.materials import Vector
from network.encoder import encode, encoder_name
from network.passages import sentence_bounds

WEIGHTS = Path(__file__).with_name("frames.npy")
ATTITUDES = (Mark.UNWANTED, Mark.REQUIRED, Mark.PREFERRED, Mark.ALLOWED)


def frame(text: str, start: int, end: int) -> str:
    blanked = f"{text[:start]}X{text[end:]}"
    return next(blanked[first:last] for first, last in sentence_bounds(blanked) if last > start).rstrip(".")


def leanings(text: str, start: int, end: int) -> Vector:
    """For each mark, about 1 if the frame speaks for it and 0 if not."""
    if encoder_name() != TRAINED_WITH:
        return np.zeros(len(MARKS), dtype=np.float32)
    scores: Vector = np.append(encode([frame(text, start, end)])[0], 1) @ _weights()
    return scores


@cache
def _weights() -> Vector:
    weights: Vector = np.load(WEIGHTS)
    return weights
