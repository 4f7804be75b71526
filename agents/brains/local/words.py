"""The words of a text that carry its subject, as stems, so that "sells" meets "selling"."""

import re
from functools import lru_cache

import snowballstemmer  # type: ignore[import-untyped]

_WORD = re.compile(r"[^\W_]+(?:['’][^\W\d_]+)?")
_COMMON_WORDS = """
a about after again all also always am an and another any anybody anyone anything anywhere are around as at be because
been before being best both but by can could did do does doing done each either else even ever every for from get gets
getting give go goes going good got had has have having he hello her here hers hi him his how i if im in into is it its
just kind know knows let like look looking lot made make many may me might mine more most much must my need needed needs
no nor not now of off on one ones only or other our ours out over own people please pls really said same say she should
so some somebody someone something somewhere sort still stuff such tell than thank thanks that the their them then there
these they thing things this those though through to too u up us use very want wanted wants was way we well were what
when where whether which while who whose why will with would yes yet you your
"""
COMMON = frozenset(_COMMON_WORDS.split())
_DENIED = re.compile(
    r"""(?:\b(?:no|not|never|without|nor|neither|non|cannot|free\ (?:of|from))|n['’]t)
        [ -]((?:(?!\b(?:but|and|so|just|only|as|because)\b)[^.,;:!?()])*)
    | (\w+)[ -]free\b(?!\ (?:of|from|to|for|on|at)\b)""",
    re.IGNORECASE | re.VERBOSE,
)


def words(text: str) -> list[str]:
    return [word.replace("’", "'") for word in _WORD.findall(text.casefold())]


def key_words(text: str) -> list[str]:
    bare = (word.partition("'")[0] for word in words(text) if not word.endswith("n't"))
    return [word for word in bare if word not in COMMON]


def terms(text: str) -> set[str]:
    return {stem(word) for word in key_words(text)}


def negated_terms(text: str, reach: int = 1) -> set[str]:
    """The stems of what the text denies ("no car needed", "nut-free"): up to `reach` key words for each denial."""
    return {stem(word) for after, before in _DENIED.findall(text) for word in key_words(after or before)[:reach]}


def names(text: str) -> set[str]:
    """The stems of words capitalised in mid-sentence: shops, places, products and code names."""
    opening = re.findall(r"(?:^|[.!?] )([A-Z]\w+)(?= [A-Z&]|['’]s\b)", text)
    return terms(" ".join(opening + re.findall(r"(?<=[\w,;&] )[A-Z]\w+", text)))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads must not share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
