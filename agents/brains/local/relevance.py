"""Whether a passage is worth passing on for a request. `docs/quality.md` explains each signal."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from agents.brains.local.asking import asking_share, plainly_offers, seeks_seekers
from agents.brains.local.reference import load_reference
from agents.brains.local.words import key_words, stem, terms
from agents.brains.materials import Vector

BASE = 0.3
CROWD_WEIGHT = 0.65
CROWD_RANK = 15
BACKGROUND_RANK = 10
# Where hardly anyone is near the request by chance, a passage is unlikely to be. Those who are only faintly near it
# show how much chance there is; a few who are well on its subject do not, until they become a crowd.
LONE_RELIEF = 0.155
FAINT = 0.3
FEW_FAINT = (0, 2)
BECOMES_A_CROWD = (6, 12)
NEAR_THE_BEST = 0.18
# The same holds for every passage while the whole network has only a few offers.
YOUNG_RELIEF = 0.11
YOUNG = (10, 40)
# Between these levels a crowd goes from unrelated to wholly on the request's subject.
SPARSE, DENSE = 0.3, 0.4
COVERAGE_WEIGHT = 0.3
EXPECTED_COVERAGE = 0.35
# Many true answers must not silence each other. Where nobody stands out from a dense crowd, or the request is so
# brief that many could answer it, the crowd's leaders pass at this height.
LEADERS_HEIGHT = 0.48
FEW_TERMS = 4
LEVEL_AT_THE_TOP = 0.11
LEADERS = 3
ROUNDING = 0.002  # the crowd is measured on half-precision vectors
ASKING_WORDS_WEIGHT = 0.6
ASKING_WEIGHT = 0.08
SMALL_TALK_WEIGHT = 0.07
ECHO_WEIGHT = 0.25
SEVERAL_TERMS = 6
DOUBT_FROM = -0.3
SHORT_WEIGHT = 0.03
FULL_LENGTH = 120


class Bar:
    """The standard that one request sets, given how near everything else in the network is to it."""

    def __init__(self, text: str, vector: Vector, crowd: Sequence[float], offers: int) -> None:
        self._vector = vector
        self._weights = {term: count**2 for term, count in Counter(map(stem, key_words(text))).items()}
        self._doubts_askers = not seeks_seekers(text)
        self._reference = load_reference()
        background = float(np.sort(self._reference.background @ vector)[-BACKGROUND_RANK])
        level = crowd[CROWD_RANK - 1] if len(crowd) >= CROWD_RANK else 0.0
        self._height = BASE + CROWD_WEIGHT * max(level, background)
        relief = np.interp(sum(cosine < FAINT for cosine in crowd[1:]), FEW_FAINT, (LONE_RELIEF, 0))
        self._relief = float(relief * np.interp(len(crowd), BECOMES_A_CROWD, (1, 0)))
        self._young_relief = float(np.interp(offers, YOUNG, (YOUNG_RELIEF, 0)))
        self._relief_from = max(crowd, default=0.0) - NEAR_THE_BEST
        self._density = float(np.interp(level, (SPARSE, DENSE), (0, 1)))
        brief = len(self._weights) < FEW_TERMS
        saturated = level >= SPARSE and (brief or (level >= DENSE and crowd[0] - level <= LEVEL_AT_THE_TOP))
        self._leaders_from = crowd[LEADERS - 1] - ROUNDING if saturated else math.inf

    def margin(self, text: str, vector: Vector) -> float:
        """By how much the passage clears the bar, in cosine; below zero it does not."""
        cosine = float(self._vector @ vector)
        covered = sum(self._weights.get(term, 0) for term in terms(text)) / max(sum(self._weights.values()), 1)
        return cosine - self._height_for(cosine, covered) - self._doubt(text, vector, covered)

    def _height_for(self, cosine: float, covered: float) -> float:
        # Where the whole crowd is on the subject, the request's own terms tell the answers from the rest.
        height = self._height + COVERAGE_WEIGHT * self._density * (EXPECTED_COVERAGE - covered)
        height -= max(self._young_relief, self._relief if cosine >= self._relief_from else 0)
        return min(height, LEADERS_HEIGHT) if cosine >= self._leaders_from else height

    def _doubt(self, text: str, vector: Vector, covered: float) -> float:
        # Manner is judged with the request taken out, or a good answer would look like its question.
        rest = without(vector, self._vector)
        asking = ASKING_WEIGHT * max(0.0, self._reference.asking(rest) - DOUBT_FROM)
        asking += ASKING_WORDS_WEIGHT * asking_share(text)
        # Small talk that echoes several of the request's words owes its cosine to them.
        echo = covered * min(1, len(self._weights) / SEVERAL_TERMS)
        small_talk = (SMALL_TALK_WEIGHT + ECHO_WEIGHT * echo) * max(0, self._reference.small_talk(rest) - DOUBT_FROM)
        shortness = SHORT_WEIGHT * math.log(FULL_LENGTH / min(FULL_LENGTH, max(len(text.encode()), 20)))
        return asking * self._doubts_askers + small_talk * (not plainly_offers(text)) + shortness


def without(vector: Vector, subject: Vector) -> Vector:
    """The unit vector of what a passage says besides the subject."""
    rest: Vector = vector - (vector @ subject) * subject
    return rest / max(float(np.linalg.norm(rest)), 1e-3)
