"""The words that say what a piece of prose or code is about."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import snowballstemmer  # type: ignore[import-untyped]

LONGEST_WORD = 40
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_EMPTY = frozenset((Path(__file__).parent / "empty_words.txt").read_text().split())


def words(text: str) -> list[str]:
    """A name in camel case counts whole, and by its parts."""
    found = []
    for word in _WORD.findall(unicodedata.normalize("NFKC", text)):
        if len(word) <= LONGEST_WORD:
            parts = _HUMP.split(word)
            found += [word, *parts] if len(parts) > 1 else parts
    return [word.casefold() for word in found]


def telling_words(text: str) -> list[str]:
    return [word for word in words(text) if len(word) > 2 and not word[0].isdigit() and word not in _EMPTY]


def terms(text: str) -> dict[str, str]:
    """Each stem, with the first word that had it."""
    found: dict[str, str] = {}
    for word in telling_words(text):
        found.setdefault(stem(word), word)
    return found


def leading_words(found: Iterable[str], *, most: int) -> list[str]:
    """One word for each of the commonest stems."""
    found = list(found)
    spelling = {stem(word): word for word in reversed(found)}
    return [spelling[term] for term, _ in Counter(map(stem, found)).most_common(most)]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # A stemmer keeps its place in the word, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
