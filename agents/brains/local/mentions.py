"""Whether a text speaks of something that the note names, in those words or in others."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from agents.brains.local import facts
from agents.brains.local.words import key_words, negated_terms, stem, terms, words
from agents.brains.materials import Vector

Encode = Callable[[Sequence[str]], Vector]

SYNONYM = 0.8  # Below this the encoder cannot tell a synonym from a sibling, such as wheat from rye.
DENIAL_REACH = 3
_FREE = re.compile(r"(?<![\w-])free\b|\bno (?:charge|cost|fee)\b|\bcosts? nothing\b|\bgiving away\b", re.IGNORECASE)
_FILLERS = terms(
    "allow accept take include involve use based friendly suitable available option place type food dish product item "
    "area near real actual proper related role job class course lesson event venue brand model version"
)
_LINKS = {"with", "who", "that", "which"}
_TIME_WORDS = terms("day time week during early late class session event work suit")


def is_time(subject: str) -> bool:
    """Whether the subject names days or times of day, and nothing else."""
    rest = [word for word in key_words(subject) if not (facts.days(word) or facts.hours(word))]
    return bool(facts.days(subject) or facts.hours(subject)) and terms(" ".join(rest)) <= _TIME_WORDS


def mentions(text: str, subject: str, *, interest: str, encode: Encode) -> bool:
    """Every part of the subject is affirmed. Words of the interest go without saying: "rye bread" needs only rye."""
    if is_time(subject):
        return all(read(subject) & read(text) for read in (facts.days, facts.hours) if read(subject))
    if key_words(subject) == ["free"]:
        return bool(_FREE.search(text))
    understood = terms(interest) | _FILLERS
    wanted = [word for word in key_words(subject) if stem(word) not in understood] or key_words(subject)
    if set(words(subject)[1:-1]) & _LINKS:  # in "comes with delivery", the last word is the point
        wanted = wanted[-1:]
    if lacking := negated_terms(subject):  # "gluten free" is met by a text that also denies gluten
        return lacking <= negated_terms(text, DENIAL_REACH)
    affirmed = terms(text) - negated_terms(text, DENIAL_REACH)
    missing = {word for word in wanted if stem(word) not in affirmed}
    for headings, members in _kinds():
        for heading in (heading for heading in headings if heading <= terms(subject)):
            if any(member <= affirmed for member in headings + members):
                missing = {word for word in missing if stem(word) not in heading}
    others = [word for word in dict.fromkeys(key_words(text)) if stem(word) in affirmed and word.isalpha()]
    if not missing or not others or terms(" ".join(missing)) & terms(text):
        return not missing
    return bool(((encode(sorted(missing)) @ encode(others).T).max(axis=1) >= SYNONYM).all())


def same_subject(first: str, second: str) -> bool:
    """Whether two phrases of guidance are about one thing, such as "a car" and "driving"."""
    one, other = terms(first), terms(second)
    if one and other and (one <= other or other <= one):
        return True
    return any(any(h <= one for h in headings) and any(h <= other for h in headings) for headings, _ in _kinds())


@cache
def _kinds() -> list[tuple[list[set[str]], list[set[str]]]]:
    """Each line of `kinds.txt` gives the names of a kind, a colon, and words that imply it."""
    rows = Path(__file__).with_name("kinds.txt").read_text(encoding="utf-8").splitlines()
    sides = (row.split(": ") for row in rows)
    return [(_phrases(headings), _phrases(members)) for headings, members in sides]


def _phrases(listed: str) -> list[set[str]]:
    return [terms(phrase) for phrase in listed.split(", ")]
