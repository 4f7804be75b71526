"""Which words are given names, and which are everyday English."""

import re
from functools import cache, lru_cache
from pathlib import Path

from network.disclosure.folding import Folded

DATA = Path(__file__).with_name("data")

_ONLY_ENGLISH = re.compile(r"\b(?:the|and|with|from|you|this|that|have|has|it|ask|said|anyone)\b", re.I)


@lru_cache(maxsize=4096)
def is_given_name(word: str) -> bool:
    return Folded(word, keep_case=False).text.partition("-")[0] in _load("given_names")


@lru_cache(maxsize=4096)
def is_rare_word(word: str) -> bool:
    return not all(map(_is_common, word.lower().split("-")))


def is_english(text: str) -> bool:
    """A few words are too little to tell by, and count as English if they are in its letters."""
    if _ONLY_ENGLISH.search(text):
        return True
    words = re.findall(r"[^\W\d_]{3,}", text)
    if len(words) < 5:
        return not words or any(word.isascii() for word in words)
    plain = [word for word in words if not word.istitle()] or words
    return sum(not is_rare_word(word) for word in plain) >= 0.35 * len(plain)


def _is_common(word: str) -> bool:
    stem = re.sub(r"(?<=\w{3})(?:s|es|ed|ing|ly|er)\Z", "", word)
    return not _load("common_words").isdisjoint(
        (word, stem, word.removesuffix("s"), f"{stem}e" if stem != word else "")
    )


@cache
def _load(name: str) -> frozenset[str]:
    return frozenset((DATA / f"{name}.txt").read_text(encoding="utf-8").split())
