"""What implies what, from `kinds.txt`: bacon is meat, and Lisbon is in Europe.

Each line gives the names of a kind, a colon, and words that imply it. A name with a star has other senses, so it
stands for the kind in guidance but not in a reply: "I don't drink" is about alcohol, and "a hot drink" is not.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from agents.brains.local.words import stem, words

Phrase = tuple[str, ...]
LONGEST_PHRASE = 3


@dataclass(frozen=True)
class Kind:
    names: frozenset[Phrase]
    signs: frozenset[Phrase]


def phrases(text: str) -> set[Phrase]:
    """Every short run of the text's stems."""
    stems = _stems(text)
    return {stems[start : start + size] for start in range(len(stems)) for size in range(1, LONGEST_PHRASE + 1)}


def kinds_named(subject: str) -> list[tuple[Phrase, Kind]]:
    """A name inside a longer one does not count: "red meat" does not name all meat."""
    said = phrases(subject)
    named = [(name, kind) for kind in _kinds() for name in kind.names & said]
    return [(name, kind) for name, kind in named if not any(set(name) < set(other) for other, _ in named)]


def has_sibling(subject: str, among: set[Phrase]) -> bool:
    """Whether one of the phrases is another member of a kind that the subject belongs to, as rye is to spelt."""
    said = phrases(subject)
    return any(members & said and members & among - said for members in (kind.signs - kind.names for kind in _kinds()))


@cache
def _kinds() -> list[Kind]:
    kinds = []
    for row in Path(__file__).with_name("kinds.txt").read_text(encoding="utf-8").splitlines():
        names, members = (side.split(", ") for side in row.split(": "))
        signs = [phrase for phrase in names + members if not phrase.endswith("*")]
        kinds.append(Kind(frozenset(map(_stems, names)), frozenset(map(_stems, signs))))
    return kinds


def _stems(text: str) -> Phrase:
    return tuple(stem(word.removesuffix("'s")) for word in words(text))
