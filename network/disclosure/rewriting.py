"""Applies cuts to a text and mends the punctuation around each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from network.disclosure.clauses import is_asking
from network.disclosure.credentials import LINK_SECRET
from network.disclosure.results import Cut, merge_cuts
from network.passages import short_sentence_bounds

TOO_LONG = "over the length limit"

_PAUSES = " \t,;:-–—，；"
_STOPS = ".!?…。！？"
_CONNECTIVE = re.compile(r"(?:(?:and|but|so|or|plus|though|although|because|when|anyway)\b[ ,]*)+(?<=[ ,])", re.I)
_RELATIVES = {"who": "someone", "which": "it", "where": "there"}


def apply_cuts(text: str, cuts: Sequence[Cut]) -> str:
    """`cuts` are in order and do not overlap."""
    cuts = list(_join_neighbours(text, cuts))
    starts = [*(cut.start for cut in cuts), len(text)]
    result = text[: starts[0]]
    for cut, next_start in zip(cuts, starts[1:], strict=True):
        removed, following = text[cut.start : cut.end], text[cut.end : next_start]
        if cut.stand_in:
            result += (
                _capitalise(cut.stand_in) if _at_sentence_start(result) and removed[0].isupper() else cut.stand_in
            ) + following
        elif cut.kind == LINK_SECRET:
            result += following
        else:
            result = _mend(result, removed, following, is_last=next_start == len(text))
    return result.strip()


def _join_neighbours(text: str, cuts: Sequence[Cut]) -> Iterator[Cut]:
    """Cuts with only punctuation between them leave one hole."""
    held: Cut | None = None
    for cut in cuts:
        if (
            held
            and not held.stand_in
            and not cut.stand_in
            and held.kind != LINK_SECRET
            and not text[held.end : cut.start].strip(_PAUSES + "()/")
        ):
            held = replace(held, end=cut.end)
            continue
        if held:
            yield held
        held = cut
    if held:
        yield held


def _mend(left: str, removed: str, right: str, *, is_last: bool) -> str:
    left, right = _close_brackets(left.rstrip(" \t"), removed, right.lstrip(" \t"))
    if _at_sentence_start(left):
        return _restart_sentence(left, removed, right)
    bare_right = right.lstrip(_PAUSES)
    if (not bare_right and is_last) or bare_right.startswith((*_STOPS, ")", "\n", "\r")):
        return left.rstrip(_PAUSES) + bare_right
    if left[-1] in _PAUSES and right != bare_right:
        is_insertion = left[-1] in "-–—" or not re.match(
            r"(?:and|but|so|i|we|it|the|does|any\w*|can|is there)\b", bare_right, re.I
        )
        return f"{left.rstrip(_PAUSES) if is_insertion else left} {bare_right}"
    return left + right if right.startswith((",", ";", ":", "'s", "’s")) or left[-1] == "(" else f"{left} {right}"


def _close_brackets(left: str, removed: str, right: str) -> tuple[str, str]:
    """Drop brackets and quotes that the cut emptied, and the partner of a bracket that it took."""
    for opening, closing in ("()", "[]", "<>", '""', "“”", "``"):
        if left.endswith(opening) and right.startswith(closing):
            return left[:-1].rstrip(" \t"), right[1:].lstrip(" \t")
    if removed.count("(") > removed.count(")"):
        return left, right.replace(")", "", 1)
    if removed.count(")") > removed.count("("):
        return (left[:-1].rstrip(" \t") if left.endswith("(") else f"{left})"), right
    return left, right


def _restart_sentence(left: str, removed: str, right: str) -> str:
    is_same_sentence = not right.lstrip(_PAUSES).startswith((*_STOPS, "\n", "\r"))
    right = right.lstrip(_PAUSES + _STOPS)
    if is_same_sentence:
        if connective := _CONNECTIVE.match(right):
            right = right[connective.end() :]
        first, space, rest = right.partition(" ")
        if first in _RELATIVES and not is_asking(right):
            right = _RELATIVES[first] + space + rest
        if removed[0].isupper():
            right = _capitalise(right)
    if not left or left.endswith("\n"):
        return left + right.lstrip()
    return left + right if right.startswith(("\n", "\r")) else f"{left} {right}"


def _at_sentence_start(left: str) -> bool:
    return left.rstrip(" \t")[-1:] in ("", "\n", *_STOPS)


def _capitalise(text: str) -> str:
    """Leaves alone what is not a plain word: "iPhone", "example.org/a"."""
    return text[0].upper() + text[1:] if re.match(r"[a-z']+(?:[ ,]|\Z)", text) else text


def fit_length(text: str, cuts: Sequence[Cut], limit: int) -> list[Cut]:
    """Add the cuts that bring the text within `limit`: sentences that ask stay first, then the earliest."""
    if len(apply_cuts(text, cuts)) <= limit:
        return list(cuts)
    sentences = sorted(short_sentence_bounds(text, limit // 2), key=lambda bounds: not is_asking(text[slice(*bounds)]))

    def keeping(count: int) -> list[Cut]:
        return merge_cuts([*cuts, *(Cut(start, end, TOO_LONG) for start, end in sentences[count:])])

    fitting, too_many = 0, len(sentences)
    while too_many - fitting > 1:
        count = (fitting + too_many) // 2
        fitting, too_many = (count, too_many) if len(apply_cuts(text, keeping(count))) <= limit else (fitting, count)
    return keeping(fitting)
