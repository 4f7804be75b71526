"""Whether a text speaks of something that the note names, in those words or in others."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from agents.brains.local import times
from agents.brains.local.kinds import kinds_named, phrases
from agents.brains.local.phrasings import FILLERS
from agents.brains.local.words import key_words, negated_terms, stem, terms, words
from agents.brains.materials import Vector

Encode = Callable[[Sequence[str]], Vector]

SYNONYM = 0.8  # Below this the encoder cannot tell a synonym from a sibling, such as wheat from rye.
MISSPELT = 0.88
DENIAL_REACH = 3
_FREE = re.compile(
    r"(?<![\w-])free\b|\bno (?:charge|cost|fee)\b|\bcosts? nothing\b|\bgiv(?:e|ing) away\b", re.IGNORECASE
)
_DENIED_AFTER = re.compile(
    r"(\w+) (?:(?:is|are)(?: not|n't)|not) (?:allowed|permitted|welcome|included|available|needed|required|necessary)"
    r"|(\w+) (?:is|are) (?:banned|forbidden|optional)|\b(?:instead of|rather than|unlike) (?:an? |the )?(\w+)",
    re.IGNORECASE,
)
_IMITATION = re.compile(
    r"\b(?:vegan|veggie|vegetarian|faux|fake|mock|virgin) \w+|(?<=coconut )(?:milk|cream)|(?<=nut )butter"
    r"|(?:(?<=oat )|(?<=soy )|(?<=soya )|(?<=almond ))milk|\bbutter(?= bean)|(?<=ginger )(?:beer|ale)",
    re.IGNORECASE,
)
_SIDES = """
male/female men/women man/woman boys/girls north/south/east/west northern/southern/eastern/western matte/glossy
left/right hot/cold soft/hard single/double upstairs/downstairs public/private internal/external manual/automatic
analogue/digital formal/informal/casual import/export buy/sell buyer/seller
"""
_OPPOSITES = [set(sides.split("/")) for sides in _SIDES.split()]
_LINKS = {"with", "who", "that", "which"}


def mentions(text: str, subject: str, *, interest: str, encode: Encode, loosely: bool = False) -> bool:
    """Every part of the subject is affirmed. Words of the interest go without saying: "rye bread" needs only rye.

    `loosely` is for when a match lets a reply through. The first part, which tells "ground floor" from other
    floors, is then enough.
    """
    if times.is_time(subject):
        return all(read(subject) & read(text) for read in times.READERS if read(subject))
    if key_words(subject) == ["free"]:
        return bool(_FREE.search(text))
    denied = _denied(text)
    if lacking := negated_terms(subject):  # "gluten free" is met by a text that also denies gluten
        return lacking <= denied or any(
            kind.signs & phrases(text) for name, kind in kinds_named(subject) if "free" in name
        )
    understood = terms(interest) | FILLERS
    wanted = [word for word in key_words(subject) if stem(word) not in understood]
    wanted = wanted or [word for word in key_words(subject) if stem(word) not in FILLERS] or key_words(subject)
    if set(words(subject)[1:-1]) & _LINKS:  # in "comes with delivery", the last word is the point
        wanted = wanted[-1:]
    if not wanted or any(stem(word) in denied for word in wanted):
        return False
    affirmed = _affirmed(text, denied, subject, interest)
    missing = [word for word in (wanted[:1] if loosely else wanted) if stem(word) not in affirmed]
    text = _IMITATION.sub("", text)
    others = [word for word in dict.fromkeys(key_words(text)) if stem(word) not in denied and word.isalpha()]
    return all(_has_synonym(word, others, encode) for word in missing)


def denies(text: str, subject: str) -> bool:
    return bool(terms(subject) & _denied(text))


def _denied(text: str) -> set[str]:
    after = " ".join(word for groups in _DENIED_AFTER.findall(text.replace("’", "'")) for word in groups)
    return negated_terms(text, DENIAL_REACH) | terms(after)


def _affirmed(text: str, denied: set[str], subject: str, interest: str) -> set[str]:
    """The text's own stems, and those of the subject that the text writes differently or implies."""
    affirmed = terms(text) - denied
    said, asked = words(text), words(subject)
    affirmed |= {stem(first + second) for first, second in pairwise(said) if stem(first) in affirmed}
    for first, second in pairwise(asked):  # "wi-fi" is "wifi"
        if stem(first + second) in affirmed:
            affirmed |= {stem(first), stem(second)}
    # What the interest itself says is in every reply, so it is a sign of nothing.
    signs = {phrase for phrase in phrases(_IMITATION.sub("", text)) - phrases(interest) if not denied & set(phrase)}
    return affirmed | {part for name, kind in kinds_named(subject) if kind.signs & signs for part in name}


def _has_synonym(word: str, others: list[str], encode: Encode) -> bool:
    others = [other for other in others if not _opposed(word, other)]
    if len(word) > 4 and any(SequenceMatcher(None, word, other).ratio() >= MISSPELT for other in others):
        return True
    if any(word == f"{other}{other[-1]}es" for other in others):  # the stemmer misses "quizzes"
        return True
    return bool(others) and float((encode(others) @ encode([word])[0]).max()) >= SYNONYM


def _opposed(first: str, second: str) -> bool:
    """The encoder puts "furnished" beside "unfurnished", and "indoor" beside "outdoor"."""
    rivals = bool(kinds_named(first) and kinds_named(second)) and not same_subject(first, second)
    return rivals or any({first, second} <= sides for sides in _OPPOSITES) or _denies(first, second)


def _denies(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    return long in (f"un{short}", f"non{short}", f"in{short}") or first.endswith("less") != second.endswith("less")


def same_subject(first: str, second: str) -> bool:
    """Whether two phrases of guidance are about one thing, such as "a car" and "driving"."""
    one, other = terms(first), terms(second)
    if one and other and (one <= other or other <= one):
        return True
    return bool({kind for _, kind in kinds_named(first)} & {kind for _, kind in kinds_named(second)})
