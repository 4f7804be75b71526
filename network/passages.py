"""Splits text into sentences, and a long input into passages that each fit in one offer."""

import re
import unicodedata
from collections.abc import Iterator

from django.conf import settings

Bounds = tuple[int, int]

_SENTENCE_END = re.compile(
    r"""(?<![.!?…])[.!?…]++["'”’»)\]]*+(?=\s)"""
    r"|[。！？｡؟۔।॥።။។]++[」』”’）]*+"
    r"|(?<=[a-z]{2})[.!?](?=[A-Z][a-z]{1,20}\s|I\s)"
    r"|(?=[\n\r\u2028\u2029])"
)
_ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:(?i:mrs?|ms|mx|dr|prof|e\.g|i\.e|vs|approx|cf|ref|tel|ext|acct|apt|d\.o\.b)|St|[A-HJ-Z])\.\Z"
)
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n")
_PAUSES = (re.compile(r".*(?:[,;:]\s|[，、；،])", re.DOTALL), re.compile(r".*\s", re.DOTALL))


def split_sentences(text: str) -> list[str]:
    """The sentences and lines of a text, as written, without the space between them."""
    return [text[start:end] for start, end in sentence_bounds(text)]


def sentence_bounds(text: str) -> list[Bounds]:
    """Where each sentence starts and ends."""
    ends = [
        match.end()
        for match in _SENTENCE_END.finditer(text)
        if match.group() != "." or not _ABBREVIATION.search(text, max(0, match.end() - 8), match.end())
    ]
    trimmed = (_trim(text, start, end) for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [(start, end) for start, end in trimmed if start < end]


def short_sentence_bounds(text: str, limit: int) -> Iterator[Bounds]:
    """As `sentence_bounds`, but a sentence longer than `limit` comes in parts."""
    for start, end in sentence_bounds(text):
        while end - start > limit:
            pause = _last_pause(text, start, start + limit)
            yield _trim(text, start, pause)
            start, end = _trim(text, pause, end)
        yield start, end


def split_passages(text: str) -> list[str]:
    """Passages of at most LUCID_MAX_MESSAGE characters that together hold every word. Blank text has none."""
    limit: int = settings.LUCID_MAX_MESSAGE
    text = text.strip()
    if len(text) <= limit:
        return [text] if text else []
    passages: list[Bounds] = []
    for start, end in short_sentence_bounds(text, limit):
        if passages and _continues(text, passages[-1], (start, end), limit):
            start = passages.pop()[0]
        passages.append((start, end))
    return [text[start:end] for start, end in passages]


def _continues(text: str, passage: Bounds, sentence: Bounds, limit: int) -> bool:
    """A new paragraph is usually a new subject, so it starts a passage, unless it only follows a heading."""
    if sentence[1] - passage[0] > limit:
        return False
    is_heading = passage[1] - passage[0] < limit // 10 and text[passage[1] - 1] not in ".!?。！？"
    return is_heading or not _PARAGRAPH_BREAK.search(text, passage[1], sentence[0])


def _last_pause(text: str, start: int, end: int) -> int:
    for pattern in _PAUSES:
        if match := pattern.match(text, (start + end) // 2, end):
            return match.end()
    # A script without spaces: at least keep a letter with its marks.
    return next((at for at in range(end, start, -1) if not unicodedata.category(text[at]).startswith("M")), end)


def _trim(text: str, start: int, end: int) -> Bounds:
    part = text[start:end]
    return end - len(part.lstrip()), start + len(part.rstrip())
