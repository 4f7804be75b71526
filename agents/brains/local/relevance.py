"""Whether a passage is worth passing on for a request. `docs/quality.md` explains each signal."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from agents.brains.local.asking import asking_share, plainly_offers, seeks_seekers
from agents.brains.local.mentions import Encode
from agents.brains.local.reference import load_reference
from agents.brains.local.words import key_words, stem, terms
from agents.brains.materials import Vector

BASE = 0.305
CROWD_WEIGHT = 0.6
CROWD_RANK = 15
BACKGROUND_RANK = 10
# Where hardly anyone is near the request by chance, a passage is unlikely to be. Those who are only faintly near it
# show how much chance there is; a few who are well on its subject do not, until they become a crowd.
LONE_RELIEF = 0.155
FAINT = 0.3
FEW_FAINT = (0, 2)
BECOMES_A_CROWD = (6, 12)
NEAR_THE_BEST = 0.18
# How far that counts, by the network's offers. Among a few dozen, a thin crowd has merely not gathered yet.
LONE_COUNTS = ((5, 10, 30, 60), (1, 0, 0, 1))
# Chance matches are also rare while the whole network has only a few offers. The signals that only serve to
# sift chance matches, a passage's place in the crowd and its completeness, come in as this relief goes.
YOUNG_RELIEF = 0.11
YOUNG = (5, 30)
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
SMALL_TALK_WEIGHT = 0.04
ECHO_WEIGHT = 0.45
SEVERAL_TERMS = 6
DOUBT_FROM = -0.3
SHORT_WEIGHT = 0.03
FULL_LENGTH = 120
PRICE_CREDIT = 0.03
PLACE_WEIGHT = 0.02
# A word of the request is usually this much nearer to the request than to an answer.
USUAL_GAP = 0.25
GAP_WEIGHT = 0.35
MOST_GAP_EFFECT = 0.04
WORDS_WEIGHED = 15
WHOLE_REQUEST = 0.85  # a word this near is the request itself, and says nothing more
# That someone could help makes it likelier that the next can, unless the whole crowd is on the subject anyway.
ANSWERED_RELIEF = 0.03
_PRICE = re.compile(r"[£$€] ?\d|\d ?€| (?:pounds?|quid|dollars?|euros?)\b")


class Bar:
    """The standard that one request sets, given how near everything else in the network is to it."""

    def __init__(self, text: str, vector: Vector, crowd: Sequence[float], offers: int) -> None:
        self._vector = vector
        self._crowd = crowd
        self._words = key_words(text)
        self._weights = {term: count**2 for term, count in Counter(map(stem, self._words)).items()}
        self._doubts_askers = not seeks_seekers(text)
        self._reference = load_reference()
        background = float(np.sort(self._reference.background @ vector)[-BACKGROUND_RANK])
        level = crowd[CROWD_RANK - 1] if len(crowd) >= CROWD_RANK else 0.0
        self._height = BASE + CROWD_WEIGHT * max(level, background)
        relief = np.interp(sum(cosine < FAINT for cosine in crowd[1:]), FEW_FAINT, (LONE_RELIEF, 0))
        self._relief = float(relief * np.interp(len(crowd), BECOMES_A_CROWD, (1, 0)) * np.interp(offers, *LONE_COUNTS))
        self._maturity = float(np.interp(offers, YOUNG, (0, 1)))
        self._relief_from = max(crowd, default=0.0) - NEAR_THE_BEST
        self._density = float(np.interp(level, (SPARSE, DENSE), (0, 1)))
        brief = len(self._weights) < FEW_TERMS
        saturated = level >= SPARSE and (brief or (level >= DENSE and crowd[0] - level <= LEVEL_AT_THE_TOP))
        self._leaders_from = crowd[LEADERS - 1] - ROUNDING if saturated else math.inf

    def margin(self, text: str, vector: Vector) -> float:
        """By how much the passage clears the bar, in cosine; below zero it does not."""
        cosine = float(self._vector @ vector)
        covered = sum(self._weights.get(term, 0) for term in terms(text)) / max(sum(self._weights.values()), 1)
        credit = PRICE_CREDIT if _PRICE.search(text) else 0.0
        return cosine + credit - self._height_for(cosine, covered) - self._doubt(text, vector, covered)

    def completeness(self, vector: Vector, encode: Encode) -> float:
        """What to add to a margin for the word of the request that the passage speaks to least.

        A cosine averages, so shearing sheep is near a request for goat's milk. It is far from "milk".
        """
        if not self._maturity or not self._words:
            return 0.0
        words = encode(list(dict.fromkeys(self._words))[:WORDS_WEIGHED])
        gaps = words[words @ self._vector < WHOLE_REQUEST] @ (self._vector - vector)
        effect = GAP_WEIGHT * (USUAL_GAP - max(gaps, default=USUAL_GAP))
        return self._maturity * float(np.clip(effect, -MOST_GAP_EFFECT, MOST_GAP_EFFECT))

    def may_be_answered(self, vector: Vector) -> bool:
        """Whether something nearer than this passage is high enough to have made a finding."""
        best = max(self._crowd, default=0.0)
        return best - ROUNDING > float(self._vector @ vector) and best >= self._height_for(best, EXPECTED_COVERAGE)

    @property
    def answered_relief(self) -> float:
        return ANSWERED_RELIEF * (1 - self._density)

    def _height_for(self, cosine: float, covered: float) -> float:
        # Where the whole crowd is on the subject, the request's own terms tell the answers from the rest.
        height = self._height + COVERAGE_WEIGHT * self._density * (EXPECTED_COVERAGE - covered)
        height -= max(YOUNG_RELIEF * (1 - self._maturity), self._relief if cosine >= self._relief_from else 0)
        place = 1 + sum(other > cosine + ROUNDING for other in self._crowd)
        height += PLACE_WEIGHT * self._maturity * math.log(place)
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
