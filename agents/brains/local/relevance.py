"""Whether a passage is worth passing on for a request. `docs/quality.md` explains each signal."""

import math
from collections.abc import Sequence

import numpy as np

from agents.brains.local.asking import asking_share
from agents.brains.local.reference import load_reference
from agents.brains.local.words import terms
from agents.brains.materials import Vector

BASE = 0.24
CROWD_WEIGHT = 0.65
CROWD_RANK = 20
BACKGROUND_RANK = 10
# However near the crowd is, a cosine this high is enough: many true answers must not silence each other.
HIGHEST_BAR = 0.62
DENSE_CROWD = 0.3
COVERAGE_WEIGHT = 1.0
TYPICAL_COVERAGE = 0.25
ASKING_WORDS_WEIGHT = 0.45
ASKING_WEIGHT = 0.08
SMALL_TALK_WEIGHT = 0.12
DOUBT_FROM = -0.3
SHORT_WEIGHT = 0.05
FULL_LENGTH = 120


class Bar:
    """The standard that one request sets, given how near everything else in the network is to it."""

    def __init__(self, text: str, vector: Vector, crowd: Sequence[float] = ()) -> None:
        self._vector = vector
        self._terms = terms(text)
        self._reference = load_reference()
        background = float(np.sort(self._reference.background @ vector)[-BACKGROUND_RANK])
        self._level = max(background, crowd[CROWD_RANK - 1]) if len(crowd) >= CROWD_RANK else background
        self._height = min(HIGHEST_BAR, BASE + CROWD_WEIGHT * self._level)

    def margin(self, text: str, vector: Vector) -> float:
        """By how much the passage clears the bar, in cosine; below zero it does not."""
        cosine = float(self._vector @ vector)
        shortness = math.log(FULL_LENGTH / min(FULL_LENGTH, max(len(text.encode()), 20)))
        doubts = ASKING_WORDS_WEIGHT * asking_share(text) + self._doubt_of_manner(vector) + SHORT_WEIGHT * shortness
        return cosine - self._height + self._coverage(text) - doubts

    def _doubt_of_manner(self, vector: Vector) -> float:
        """Judged on what is left once the request is taken out, or a good answer would look like its question."""
        rest = without(vector, self._vector)
        asking = max(0.0, self._reference.asking(rest) - DOUBT_FROM)
        small_talk = max(0.0, self._reference.small_talk(rest) - DOUBT_FROM)
        return ASKING_WEIGHT * asking + SMALL_TALK_WEIGHT * small_talk

    def _coverage(self, text: str) -> float:
        """Where the whole crowd is on the subject, the request's own terms tell the answers from the rest."""
        if not self._terms:
            return 0.0
        covered = len(self._terms & terms(text)) / len(self._terms)
        return COVERAGE_WEIGHT * max(0.0, self._level - DENSE_CROWD) * (covered - TYPICAL_COVERAGE)


def without(vector: Vector, subject: Vector) -> Vector:
    """The unit vector of what a passage says besides the subject."""
    rest: Vector = vector - (vector @ subject) * subject
    return rest / max(float(np.linalg.norm(rest)), 1e-3)
