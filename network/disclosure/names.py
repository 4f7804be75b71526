"""Finds people's names. Cheap cues pick the places to look, and a named-entity model reads only those."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from network.disclosure.folding import Folded
from network.disclosure.results import Cut
from network.disclosure.words import FUNCTION_WORDS, LINK, RELATIONS, word_after, word_before, word_set
from network.encoder.transformer import load_transformer

NAME = "name"
NAME_MODEL = "dslim/bert-base-NER-uncased"
WORDS_OF_CONTEXT = 4

_NAME_WORD = re.compile(r"(?<![\w@#/`'’.-])[^\W\d_]{2,25}(?:-[^\W\d_]{2,25}|['’][^\W\d_]{3,25})?(?![\w/@`-]|\.\w|\()")
_TITLES = word_set("mr mrs ms miss mx dr prof professor doctor sir dame rev")
_TITLE = re.compile(rf"\b(?:{'|'.join(_TITLES)})\.? \Z", re.I)
_BEFORE_A_PERSON = RELATIONS | word_set("""
    ask asked asking thanks thank cheers regards ping pinged message messaged email emailed contact tell told met dm cc
    called named text ring i'm im
    """)
_MAYBE_BEFORE_A_PERSON = word_set("with from by to for and per via is see try call")
_AFTER_A_PERSON = word_set("""
    said says told tells showed taught knows knew thinks reckons mentioned recommended recommends suggested suggests
    wrote lent gave sold fixed helped found swears explained asked owns leads teaches lives who built made did does
    has had sorted signed approved approves set put took came went left next here reviewed manages looks handles keeps
    runs ran sent shared spotted noticed figured wants can
    """)
_SPEAKING = word_set("said says told showed taught reckons mentioned recommended recommends suggested lent swears who")
_BEFORE_A_THING = word_set("the a an our project codename st saint san using into onto use uses used install installed")
_BEFORE_A_PLACE = word_set("in on at near off")
_AFTER_A_THING = word_set("""
    street st road rd lane avenue park square hill bridge hall centre center house school college university hospital
    library museum church market bakery cafe deli hardware garage motors cycles books shop store farm kitchen pizza
    restaurant pub bar gym salon nursery sons ltd inc co brothers tools
    cluster service server api pipeline repo database dashboard migration release rollout job jobs queue build builds
    config client sdk app plugin project logs staging prod deploy deploys cutover upgrade export tests
    fails failed crashes crashed throws returns times rejects drops
    novel novels book recipe recipes cookbook album albums film films method technique test law theorem disease syndrome
    """)
_CREDITED_WORK = re.compile(
    r"\b(?:books?|novels?|music|songs?|albums?|films?|anything|poems?|recipes?|fans?) (?:by|of) \Z", re.I
)
_PRODUCTS = word_set("""
    jenkins kafka django cassandra hugo jekyll alexa siri claude jira redis grafana ansible maven sentry celery athena
    aurora dyson bosch lidl aldi tesco mercedes god jesus allah christ
    """)


@dataclass(frozen=True)
class _Window:
    """A stretch of one text for the model to read."""

    text_number: int
    start: int
    end: int


def find_names(texts: Sequence[str]) -> list[list[Cut]]:
    views = [LINK.sub(lambda link: "/" * len(link[0]), text) for text in texts]
    windows = [_Window(number, *bounds) for number, view in enumerate(views) for bounds in _suspect_stretches(view)]
    chances = [np.zeros(len(view), dtype=np.float32) for view in views]
    for window, window_chances in _read(views, windows):
        chances[window.text_number][window.start : window.end] = window_chances
    return [list(_people(view, view_chances)) for view, view_chances in zip(views, chances, strict=True)]


def name_cut(text: str, start: int, end: int) -> Cut:
    """A name's cut, with its title, and "someone" in its place unless a word such as "neighbour" already says who."""
    title = _TITLE.search(text, max(0, start - 12), start)
    start = title.start() if title else start
    before = word_before(text, start)
    if before in ("called", "named"):
        return Cut(len(text[:start].rstrip()) - len(before), end, NAME)
    if before in RELATIONS - {"contact", "lead"} or re.search(
        rf"\b(?:{'|'.join(RELATIONS)})(?:, | \()\Z", text[max(0, start - 20) : start]
    ):
        return Cut(start, end, NAME)
    is_doctor = title and title[0].lower().startswith("d") and not title[0].lower().startswith("dame")
    return Cut(start, end, NAME, "a doctor" if is_doctor else "someone")


def is_given_name(word: str) -> bool:
    return Folded(word, keep_case=False).text.partition("-")[0] in _given_names()


def is_rare_word(word: str) -> bool:
    """Whether the model's vocabulary, some 20,000 common words, lacks it."""
    return not load_transformer(NAME_MODEL).knows(word.lower())


@cache
def _given_names() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("given_names.txt").read_text(encoding="utf-8").split())


def _suspect_stretches(text: str) -> list[tuple[int, int]]:
    words = list(re.finditer(r"\S{1,40}", text))
    starts = [word.start() for word in words]
    stretches: list[tuple[int, int]] = []
    for match in _NAME_WORD.finditer(text):
        if not _is_suspect(text, match):
            continue
        index = int(np.searchsorted(starts, match.start(), side="right")) - 1
        around = words[max(0, index - WORDS_OF_CONTEXT) : index + WORDS_OF_CONTEXT + 1]
        start, end = around[0].start(), around[-1].end()
        if stretches and start <= stretches[-1][1] and end - stretches[-1][0] < 300:
            start = stretches.pop()[0]
        stretches.append((start, end))
    return stretches


def _is_suspect(text: str, match: re.Match[str]) -> bool:
    word = match[0]
    if word.lower() in FUNCTION_WORDS - {"will", "may"} or _is_a_thing(text, *match.span()):
        return False
    before, after = word_before(text, match.start()), word_after(text, match.end())
    if word.lower() in ("will", "may"):
        return before in _BEFORE_A_PERSON - RELATIONS or after in _SPEAKING or (word.istitle() and bool(before))
    if is_given_name(word) or (word.istitle() and text[match.end() + 1 : match.end() + 2].isupper()):
        return True
    is_unusual = is_rare_word(word) or (word.istitle() and bool(before))
    return before in ("ask", "called", "named") or (is_unusual and _is_placed_as_a_person(text, *match.span()))


def _read(texts: Sequence[str], windows: Sequence[_Window]) -> Iterator[tuple[_Window, NDArray[np.float32]]]:
    """For each character of each window, the model's chance that it is part of a person's name."""
    if not windows:
        return
    model = load_transformer(NAME_MODEL)
    weight, bias = _classifier(model.folder)
    is_person = [label.endswith("PER") for label in model.labels]
    encodings = [model.tokenize(texts[window.text_number][window.start : window.end]) for window in windows]
    for index, states in model.read([encoding.ids for encoding in encodings]):
        odds = np.exp(np.einsum("td,ld->tl", states, weight) + bias)
        chances = np.zeros(windows[index].end - windows[index].start, dtype=np.float32)
        for (start, end), chance in zip(encodings[index].offsets, odds[:, is_person].sum(1) / odds.sum(1), strict=True):
            chances[start:end] = chance
        yield windows[index], chances


@cache
def _classifier(folder: Path) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    with np.load(folder / "classifier.npz") as classifier:
        return classifier["weight"], classifier["bias"]


def _people(text: str, chances: NDArray[np.float32]) -> Iterator[Cut]:
    runs: list[tuple[int, int]] = []
    for match in _NAME_WORD.finditer(text):
        start, end = match.span()
        follows_a_name = bool(runs) and bool(
            re.fullmatch(r" (?:[A-Z]\.? |(?:van|von|de|der|al|bin) )*", text[runs[-1][1] : start])
        )
        if follows_a_name and match[0].istitle() and match[0].lower() not in FUNCTION_WORDS | _AFTER_A_THING:
            runs[-1] = (runs[-1][0], end)
        elif _is_name_word(text, match, float(chances[start])):
            runs.append((runs.pop()[0] if follows_a_name else start, end))
    for start, end in runs:
        if _TITLE.search(text, max(0, start - 12), start) or _is_a_person(text, start, end):
            initial = re.match(r" [A-HJ-Z]\b(?![-'’])", text[end : end + 3])
            yield name_cut(text, start, end + (initial.end() if initial else 0))


def _is_name_word(text: str, match: re.Match[str], chance: float) -> bool:
    word = match[0]
    if word.lower() in _TITLES | RELATIONS | FUNCTION_WORDS - {"will", "may"}:
        return False
    if chance >= 0.5:
        return True
    title = _TITLE.search(text, max(0, match.start() - 12), match.start())
    if title and (
        title[0].lower().strip(". ") in ("mr", "mrs", "dr", "prof") or (word.istitle() and title[0].istitle())
    ):
        return word.lower() not in _AFTER_A_PERSON
    # The model was trained on news, and misses names that the words around them give away.
    is_placed = word_before(text, match.start()) in _BEFORE_A_PERSON or word_after(text, match.end()) in _SPEAKING
    return (
        is_placed
        and is_given_name(word)
        and (chance >= 0.05 or is_rare_word(word) or (word.istitle() and bool(word_before(text, match.start()))))
    )


def _is_a_person(text: str, start: int, end: int) -> bool:
    """The model takes shops, tools and code names for people too, and a message needs those."""
    words = text[start:end].split()
    if _is_a_thing(text, start, end):
        return False
    return len(words) > 1 or is_given_name(words[0]) or _is_placed_as_a_person(text, start, end)


def _is_placed_as_a_person(text: str, start: int, end: int) -> bool:
    before, after = word_before(text, start), word_after(text, end)
    return (
        before in _BEFORE_A_PERSON
        or after in _AFTER_A_PERSON
        or bool(re.match(r"['’]s\b| (?:in|from|on|at) \w| and (?:I|i|me)\b", text[end : end + 10]))
        or bool(
            re.search(
                r"\b(?:(?:talk|speak|spoke|talked|chat|thanks|according) (?:to|with)|ask for|name is|name's) \Z|[-–—,(] ?\Z",
                text[max(0, start - 16) : start],
                re.I,
            )
        )
        or (before in _MAYBE_BEFORE_A_PERSON and text[start].isupper())
    )


def _is_a_thing(text: str, start: int, end: int) -> bool:
    before = word_before(text, start)
    is_possessive = text[end : end + 2] in ("'s", "’s")
    after = word_after(text, end + 2 * is_possessive)
    if before in _BEFORE_A_PERSON - {"called", "named", "contact", "email", "message"}:
        return text[start:end].lower() in _PRODUCTS
    if text[start:end].lower() in _PRODUCTS or _CREDITED_WORK.search(text, max(0, start - 16), start):
        return True
    if is_possessive:
        is_shop = text[end + 3 : end + 4].isupper() and after in _AFTER_A_THING
        return (
            is_shop
            or (
                before in ("at", "st", "try") and after not in ("house", "place", "flat", "desk", "party", "suggestion")
            )
            or after in ("on", "in", "disease", "law", "hardware", "bakery", "cafe", "deli", "garage")
        )
    is_full_name = " " in text[start:end]
    return before in _BEFORE_A_THING or after in _AFTER_A_THING or (before in _BEFORE_A_PLACE and not is_full_name)
