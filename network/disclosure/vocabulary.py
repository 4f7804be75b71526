"""Which words are given names, and which are everyday English."""

import re
from functools import cache, lru_cache
from pathlib import Path

from network.disclosure.folding import Folded

DATA = Path(__file__).with_name("data")


@lru_cache(maxsize=4096)
def is_given_name(word: str) -> bool:
    return Folded(word, keep_case=False).text.partition("-")[0] in _load("given_names")


@lru_cache(maxsize=4096)
def is_rare_word(word: str) -> bool:
    return not all(map(_is_common, word.lower().split("-")))


def _is_common(word: str) -> bool:
    stem = re.sub(r"(?<=\w{3})(?:s|es|ed|ing|ly|er)\Z", "", word)
    return not _load("common_words").isdisjoint(
        (word, stem, word.removesuffix("s"), f"{stem}e" if stem != word else "")
    )


@cache
def _load(name: str) -> frozenset[str]:
    return frozenset((DATA / f"{name}.txt").read_text(encoding="utf-8").split())
