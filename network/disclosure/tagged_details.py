"""Finds the addresses, credentials and numbers that only the words around them give away."""

import re
from collections.abc import Iterator, Sequence

from network.disclosure.accounts import REFERENCE
from network.disclosure.author import EMPLOYER
from network.disclosure.contacts import ADDRESS, HANDLE, PHONE
from network.disclosure.credentials import CODE, PASSWORD
from network.disclosure.results import Cut, cuts_within
from network.disclosure.sums import MONEY, is_large
from network.disclosure.tagger import Tagged
from network.disclosure.words import LINK, content_words

# Labels that the tagger may confuse with each other, though it is sure that one of them applies.
_FAMILIES = (("address",), ("credential", "reference", "contact"), ("sum",), ("employer",))
_KINDS = {
    "address": ADDRESS,
    "credential": PASSWORD,
    "reference": REFERENCE,
    "contact": HANDLE,
    "sum": MONEY,
    "employer": EMPLOYER,
}
_KINDS_OF_DIGITS = {"credential": CODE, "contact": PHONE}
# The chance that some word of a detail must have: with a telling shape, with a possible one, and in plain words.
LIKELY, SURE, CERTAIN, NEVER = 0.5, 0.8, 0.97, 2.0
# A detail reaches as far as its words have this chance.
POSSIBLE = 0.25

# A price, or a new sentence after a word that is too long to be an abbreviation.
_AFTER_AN_ADDRESS = re.compile(r",? (?:for )?[£$€₹]|(?<=[A-Za-z][a-z]{3})\. (?=[A-Z][a-z])")
_MEASURE_OR_TIME = re.compile(r"\d{1,3}(?:-[a-z]{3,}){1,2}|[a-z ]*\d\d?[.:]\d\d[a-z ]*")
_QUANTITY = re.compile(
    r"\d ?(?:(?:kilo|centi)?met(?:re|er)s?|miles?|feet|inch(?:es)?|lit(?:re|er)s?|kg|minutes|hours)\Z"
)
_EDGES = " \t\n.,;:?()[]\"'’“”-–—"


def find_tagged_details(text: str, tagged: Tagged, found: Sequence[Cut]) -> Iterator[Cut]:
    """`found` is what the patterns found. Beside one of those, the tagger need not be as sure."""
    links = [Cut(*link.span(), "") for link in LINK.finditer(text)]
    for family in _FAMILIES:
        chances = tagged.chance_of(*family)
        for run in tagged.runs(chances, POSSIBLE):
            start, end = _whole_words(text, *tagged.span(run))
            if family == ("address",) and (after := _AFTER_AN_ADDRESS.search(text, start, end)):
                end = after.start()
            known = cuts_within(found, start, end)
            label = max(family, key=lambda label: tagged.chance_of(label)[run].sum())
            if cuts_within(links, start, end) or (known and label != "address" and known[0].kind != PASSWORD):
                continue
            if known or chances[run].max() >= _certainty_needed(label, text[start:end]):
                kinds = _KINDS if re.search(r"[^\W\d]", text[start:end]) else _KINDS | _KINDS_OF_DIGITS
                yield Cut(start, end, known[0].kind if known else kinds[label])


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """The tagger sees "ab-12" as three words, but half a code must not stay."""
    while start < end and text[start] in _EDGES:
        start += 1
    while start < end and text[end - 1] in _EDGES:
        end -= 1
    if start == end:
        return start, end
    before = re.search(r"[^\s(\"'“=:,;]*\Z", text[max(0, start - 60) : start])
    after = re.match(r"[^\s)\"”;]*", text[end : end + 60])
    return start - len(before[0] if before else ""), end + len(after[0].rstrip(_EDGES) if after else "")


def _certainty_needed(label: str, words: str) -> float:
    digits = sum(map(str.isdigit, words))
    if re.search(r"[!?] ", words):
        return NEVER
    if label == "address":
        if len(words.split()) < 2 or len(content_words(words)) < 2 or not re.search(r"[^\W\d]{3}", words):
            return NEVER
        if _QUANTITY.search(words):
            return NEVER
        return LIKELY if digits and len(words.split()) > 2 else SURE if digits else CERTAIN
    if label == "sum":
        return LIKELY if digits and is_large(words) else NEVER
    if len(words) < 4 or not content_words(words):
        return NEVER
    if label in ("reference", "contact") and _MEASURE_OR_TIME.fullmatch(words):
        return NEVER
    if digits > 1 and len(words) >= 8 and " " not in words:
        return LIKELY
    if digits or re.search(r"\w[_@.]\w|[A-Z]{5}", words):
        return SURE
    if label in ("reference", "contact"):
        return NEVER
    return SURE if label == "credential" and " " not in words else CERTAIN
