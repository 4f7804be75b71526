"""What the reader is told about each word of a remark."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from pathlib import Path

import numpy as np

from agents.brains.local import facts, times
from agents.brains.local.words import COMMON
from agents.brains.materials import Vector
from network.encoder import DIMENSIONS, encoder_name
from network.encoder.transformer import load_transformer

TRAINED_WITH = "sentence-transformers/all-mpnet-base-v2"
SCALE = 18
TOPIC_REMOVED = 0.67
WORD = re.compile(r"[£$€]?\w+(?:(?:['.-]|(?<=\d)[,:](?=\d))\w+)*[+#%€]*|\S")


class Mark(StrEnum):
    """The values are how the examples write them: "no [-onions]"."""

    NONE = " "
    UNWANTED = "-"
    REQUIRED = "+"
    PREFERRED = "~"
    ALLOWED = "="
    ALSO_WANTED = "&"
    UPPER_LIMIT = "<"
    LOWER_LIMIT = ">"


MARKS = list(Mark)


def spelling(word: str) -> str:
    """The form under which a word is looked up: "Don't" and "dont" are one."""
    return word.casefold().replace("'", "")


def cues(words: Sequence[str]) -> Vector:
    """Each word's shape, and the classes of `cues.txt` that it is in, so that "loathe" is read as "hate" is."""
    rows = [
        [
            any(facts.amounts(word)),
            times.is_time(times.spell_out(word)),
            bool(times.dates(word.title()) or re.search(r"\d(?:[ap]m|:)", word)),
            not word[-1].isalnum(),
            word.casefold() in COMMON,
            *(spelling(word) in members for members in _classes()),
        ]
        for word in words
    ]
    return np.array(rows, dtype=np.float32)


def meanings(text: str) -> Vector:
    """Each word's vector in its sentence. Another encoder's vectors would mislead, so they are left at zero."""
    words = list(WORD.finditer(text))
    rows = np.zeros((len(words), DIMENSIONS), dtype=np.float32)
    if encoder_name() != TRAINED_WITH:
        return rows
    transformer = load_transformer(TRAINED_WITH)
    tokens = transformer.tokenize(text)
    [(_, states)] = transformer.read([tokens.ids])
    starts, ends = np.array(tokens.offsets).T
    for row, word in zip(rows, words, strict=True):
        state = states[(starts < word.end()) & (ends > word.start())].sum(axis=0)
        row[:] = state / max(float(np.linalg.norm(state)), 1e-6)
    # Most of each vector is the sentence's topic, which says little about the word's part in it.
    centred: Vector = SCALE * (rows - TOPIC_REMOVED * rows.mean(axis=0))
    return centred


@cache
def _classes() -> list[set[str]]:
    rows = Path(__file__).with_name("cues.txt").read_text(encoding="utf-8").splitlines()
    return [set(row.partition(": ")[2].split()) for row in rows]
