"""Finds what says who the author is: their own name, and their employer where it is only an aside."""

import re
from collections.abc import Iterator

from network.disclosure.names import name_cut
from network.disclosure.results import Cut
from network.disclosure.terms import find_terms
from network.disclosure.vocabulary import is_given_name, is_rare_word
from network.disclosure.words import DETERMINERS, FUNCTION_WORDS, content_words, word_after, word_before

EMPLOYER = "employer"

_INTRODUCTION = re.compile(
    r"(?:\b(?:i['’]?m|i am|this is|it['’]s|name is|name['’]s|ask for|thanks|cheers|regards),?|[-–—])\s*\Z", re.I
)
_NOT_A_NAME = "|".join(
    sorted(
        FUNCTION_WORDS | {"home", "night", "nights", "weekends", "myself", "work", "least", "free", "years", "scale"}
    )
)
_ORGANISATION = (
    r"(?:(?:the )?(?-i:[A-Z][\w'’&-]{1,25}(?: (?:(?:&|and|of) )?(?!I\b)[A-Z][\w'’&-]{1,25}){0,4})"
    rf"|(?!(?:{_NOT_A_NAME})\b)[a-z][\w'’&-]{{2,25}}(?: (?!(?:{_NOT_A_NAME})\b)[a-z][\w'’&-]{{1,25}}){{0,2}})"
)
_ROLE = r"(?: [\w-]{2,20}){1,3}?"
_EMPLOYMENT = re.compile(
    rf"\b(?:(?:i|we both)(?: currently| still| also)? work(?: (?:as|in){_ROLE}| nights| part[- ]time)? (?:at|for)"
    rf"|(?:i['’]?m|i am|i['’]ve been) (?:working|employed|interning|an? [\w-]{{2,20}}"
    rf"(?: [\w-]{{2,20}}){{0,2}}?) (?:at|(?<=working )for|(?<=employed )by)"
    r"|(?:my|our) (?:new |day )?(?:job|shifts?|role|team|desk|boss|manager|colleagues?|internship) at"
    r"|my (?:(?:old|former|last|current|new) )?(?:employer|company|firm|workplace)(?: is|,| \(|(?= "
    r"(?-i:[A-Z])))) ?(?<=[ (])"
    rf"(?P<name>{_ORGANISATION})",
    re.I,
)
_SPEAKS_FOR_IT = re.compile(
    r"\b(?:we|they)(?:['’]re| are)? (?:sell|stock|hiring|offer|rent|lend|give|giving|repair)", re.I
)


def find_own_name(text: str, name: str) -> Iterator[Cut]:
    """The display name and its parts. One that is also a word ("Will", "Rose") goes only where it is used as a name."""
    parts = [part for part in re.split(r"[\s,]+", name) if len(part) > 1]
    for term in dict.fromkeys([name, *parts]):
        for found in find_terms(text, [term]):
            end = found.end - 2 * (text[found.end - 2 : found.end] in ("'s", "’s"))
            if _is_used_as_a_name(text, found.start, end):
                yield name_cut(text, found.start, end)


def _is_used_as_a_name(text: str, start: int, end: int) -> bool:
    word, before = text[start:end], word_before(text, start)
    if word.isdigit():
        return False
    if not word.isalpha() or not word.isascii() or is_rare_word(word) or (word.istitle() and before):
        return True
    if _INTRODUCTION.search(text, max(0, start - 16), start) or word_after(text, end) == "here":
        return True
    is_signature = not before and not text[end:].strip(" .!x\n")
    return is_signature or (
        is_given_name(word)
        and before in ("for", "to", "with", "ask")
        and word_after(text, end) in FUNCTION_WORDS - DETERMINERS | {""}
    )


def find_employer(text: str) -> Iterator[Cut]:
    for match in _EMPLOYMENT.finditer(text):
        name = content_words(match["name"])
        is_the_subject = _SPEAKS_FOR_IT.search(text, match.end(), match.end() + 80)
        if name and not is_the_subject:
            yield Cut(*match.span("name"), EMPLOYER)
