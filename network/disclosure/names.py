"""Finds people's names. Cheap cues pick the places to look, and a named-entity model reads only those."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from network.disclosure.person_cues import DOING, THINGS, TITLES, is_a_thing, is_surely_a_person, may_be_a_person
from network.disclosure.results import Cut
from network.disclosure.vocabulary import is_given_name, is_rare_word
from network.disclosure.words import FUNCTION_WORDS, LINK, RELATIONS, word_after, word_before
from network.encoder.transformer import load_transformer

NAME = "name"
NAME_MODEL = "dslim/bert-base-NER-uncased"
WORDS_OF_CONTEXT = 4

_NAME_WORD = re.compile(r"(?<![\w@#/`'’.-])[^\W\d_]{2,25}(?:-[^\W\d_]{2,25}|['’][^\W\d_]{3,25})?(?![\w/@`-]|\.\w|\()")
_TITLE = re.compile(rf"\b(?:{'|'.join(TITLES)})\.? \Z", re.I)
_BETWEEN_NAMES = re.compile(r" (?:[A-Z]\.? |(?:van|von|de|der|da|di|al|bin) ){0,2}")
_NEVER_A_NAME = TITLES | RELATIONS | FUNCTION_WORDS - {"will", "may"}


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
    title = _title_before(text, start)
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
    word, (start, end) = match[0], match.span()
    if word.lower() in _NEVER_A_NAME or is_a_thing(text, start, end):
        return False
    following = word_after(text, end)
    if is_rare_word(word):
        has_surname = following not in FUNCTION_WORDS | {""} and (text[end + 1].isupper() or is_rare_word(following))
        return has_surname or is_given_name(word) or may_be_a_person(text, start, end)
    if not is_given_name(word):
        return word.istitle() and is_surely_a_person(text, start, end) and bool(word_before(text, start))
    # An everyday word that is a name too: "mark", "will".
    is_marked = word.istitle() and (word_before(text, start) or text[end + 1 : end + 2].isupper())
    has_surname = following not in FUNCTION_WORDS | {""} and is_rare_word(following)
    return (
        bool(is_marked)
        or is_surely_a_person(text, start, end)
        or (word.lower() not in FUNCTION_WORDS and (has_surname or may_be_a_person(text, start, end)))
    )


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
        word, (start, end) = match[0], match.span()
        if word.lower() in _NEVER_A_NAME:
            continue
        if runs and _BETWEEN_NAMES.fullmatch(text, runs[-1][1], start):
            if _is_surname(word, chances[start], after_capital=text[runs[-1][0]].isupper()):
                runs[-1] = (runs[-1][0], end)
        elif chances[start] >= 0.45 or _is_given_away(text, start, end, chances[start]):
            runs.append((_first_name_start(text, start), end))
    for start, end in runs:
        if _title_before(text, start) or _is_a_person(text, start, end, chances[start]):
            initial = re.match(r" [A-HJ-Z]\b(?![-'’])", text[end : end + 3])
            yield name_cut(text, start, end + (initial.end() if initial else 0))


def _first_name_start(text: str, start: int) -> int:
    """Takes in an unusual first name where the model knew only the surname."""
    before = word_before(text, start)
    first = start - len(before) - 1
    is_first_name = before not in _NEVER_A_NAME | {""} and _NAME_WORD.match(text, first) and is_rare_word(before)
    return (
        first
        if is_first_name
        and text[first].isupper() == text[start].isupper()
        and not is_surely_a_person(text, start, start)
        else start
    )


def _is_surname(word: str, chance: float, *, after_capital: bool) -> bool:
    if word.lower() in THINGS | DOING:
        return False
    return chance >= 0.45 or word.istitle() or (not after_capital and is_rare_word(word))


def _is_given_away(text: str, start: int, end: int, chance: float) -> bool:
    """The model learned from news, and misses unusual names that their shape or their place gives away."""
    word = text[start:end]
    if title := _title_before(text, start):
        is_only_a_title = title[0].lower().strip(". ") in ("mr", "mrs", "dr", "prof")
        return (is_rare_word(word) or is_given_name(word) or chance >= 0.05) and (
            is_only_a_title or (word.istitle() and title[0].istitle())
        )
    if is_given_name(word) and is_surely_a_person(text, start, end):
        return chance >= 0.05 or is_rare_word(word) or (word.istitle() and bool(word_before(text, start)))
    surname = _NAME_WORD.match(text, end + 1) if text[end : end + 1] == " " else None
    if (
        not surname
        or not (is_rare_word(word) and is_rare_word(surname[0]))
        or surname[0].lower() in FUNCTION_WORDS | THINGS
    ):
        return False
    if word.istitle() and surname[0].istitle():
        return word_before(text, start) != "at" and (is_given_name(word) or may_be_a_person(text, start, surname.end()))
    if is_given_name(word) or chance >= 0.1:
        return may_be_a_person(text, start, surname.end())
    return is_surely_a_person(text, start, surname.end())


def _is_a_person(text: str, start: int, end: int, chance: float) -> bool:
    """The model takes shops, tools and code names for people too, and a message needs those."""
    words = text[start:end].split()
    if is_a_thing(text, start, end):
        return False
    if len(words) > 1 or is_given_name(words[0]) or is_surely_a_person(text, start, end):
        return True
    return chance >= 0.9 and may_be_a_person(text, start, end)


def _title_before(text: str, start: int) -> re.Match[str] | None:
    return _TITLE.search(text, max(0, start - 12), start)
