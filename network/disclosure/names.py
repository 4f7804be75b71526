"""Finds people's names. The tagger picks the places to look, and a named-entity model reads only those."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from network.disclosure.convolution import Matrix
from network.disclosure.person_cues import DOING, THINGS, TITLES, is_a_thing, is_surely_a_person
from network.disclosure.results import Cut
from network.disclosure.tagger import Tagged
from network.disclosure.vocabulary import is_given_name, is_rare_word
from network.disclosure.words import FUNCTION_WORDS, LINK, RELATIONS, word_after, word_before
from network.encoder.transformer import load_transformer
from network.passages import Bounds

NAME = "name"
NAME_MODEL = "dslim/bert-base-NER-uncased"
WORDS_OF_CONTEXT = 3
LONGEST_WINDOW = 200

# Evidence is in log odds, so that the two models' and the cues' can be added.
WORTH_READING = -2.7
ENOUGH = -0.8
FIRMEST_NO = -3.5
# Even the name model's firmest "no" could not outweigh this, so it is not asked.
BEYOND_DOUBT = ENOUGH - FIRMEST_NO
FOR_A_GIVEN_NAME = 2.5
FOR_TWO_NAMES = 1.5
FOR_A_LONE_STRANGE_WORD = -1.0
FOR_ACTING = 2.0
FOR_A_PERSONS_PLACE = 2.0
FOR_A_THINGS_PLACE = -4.0

_NAME_WORD = re.compile(
    r"(?<![\w@#/`'’.-])(?:[^\W\d_]['’](?=\w{3}))?[^\W\d_]{2,25}(?:-[^\W\d_]{2,25}|['’][^\W\d_]{3,25}){0,2}"
    r"(?![\w/@`-]|\.\w|\(|['’](?!s\b)\w)"
)
_TITLE = re.compile(rf"\b(?:{'|'.join(TITLES)})\.? \Z", re.I)
_BETWEEN_NAMES = re.compile(r" (?:[A-Z]\.? |(?:van|von|de|der|den|da|di|dos|del|la|le|al|el|bin|binti|ibn) ){0,2}")
_NEVER_A_NAME = TITLES | RELATIONS | FUNCTION_WORDS - {"will", "may"}


def find_names(texts: Sequence[str], tagged: Sequence[Tagged]) -> list[list[Cut]]:
    views = [LINK.sub(lambda link: "/" * len(link[0]), text) for text in texts]
    guesses = [_by_character(view, words) for view, words in zip(views, tagged, strict=True)]
    suspects = [dict(_suspects(view, guess)) for view, guess in zip(views, guesses, strict=True)]
    doubtful = [[word for word, evidence in found.items() if evidence < BEYOND_DOUBT] for found in suspects]
    readings = _read(views, [_windows(view, words) for view, words in zip(views, doubtful, strict=True)])
    return [list(_people(*message)) for message in zip(views, suspects, guesses, readings, strict=True)]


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


def _by_character(text: str, tagged: Tagged) -> Matrix:
    chances = np.zeros(len(text), dtype=np.float32)
    for (start, end), chance in zip(tagged.bounds.tolist(), tagged.chance_of("name"), strict=True):
        chances[start:end] = chance
    return chances


def _log_odds(chance: float) -> float:
    """Bounded below, because either model can be sure and wrong about a name that it has not met."""
    return max(FIRMEST_NO, math.log((chance + 1e-3) / (1 - chance + 1e-3)))


def _acts(text: str, end: int) -> bool:
    """Whether what follows a word is usually said of a person."""
    return word_after(text, end) in DOING or bool(re.match(r" from | and (?:I|i|me)\b", text[end : end + 8]))


def _surname(text: str, first: re.Match[str]) -> re.Match[str] | None:
    second = _NAME_WORD.match(text, first.end() + 1) if text[first.end() : first.end() + 1] == " " else None
    if not second or second[0].lower() in _NEVER_A_NAME | THINGS or first[0].istitle() != second[0].istitle():
        return None
    if is_given_name(first[0]):
        return second if second[0].istitle() or is_rare_word(second[0]) else None
    return second if is_rare_word(first[0]) and is_rare_word(second[0]) else None


def _suspects(text: str, guesses: Matrix) -> Iterator[tuple[Bounds, float]]:
    """The words that may be names, each with the evidence that there is before the name model reads it."""
    for match in _NAME_WORD.finditer(text):
        word, (start, end) = match[0], match.span()
        if word.lower() in _NEVER_A_NAME:
            continue
        is_listed = is_given_name(word) and (is_rare_word(word) or (word.istitle() and bool(word_before(text, start))))
        is_company = word.istitle() and word_before(text, start) in ("with", "saw")
        if not (is_listed or is_company or guesses[start] >= 0.01):
            continue
        if word.islower() and not is_given_name(word) and not is_rare_word(word):
            continue
        evidence = _log_odds(guesses[start]) + FOR_A_GIVEN_NAME * is_listed
        if surname := _surname(text, match):
            evidence += FOR_TWO_NAMES + FOR_ACTING * _acts(text, surname.end())
        elif not is_given_name(word) and not is_company:
            evidence += FOR_A_LONE_STRANGE_WORD
        elif _acts(text, end) or word_before(text, start) in ("with", "saw"):
            evidence += FOR_ACTING
        if _title_before(text, start) or is_surely_a_person(text, start, surname.end() if surname else end):
            evidence += FOR_A_PERSONS_PLACE
        elif is_a_thing(text, start, end):
            evidence += FOR_A_THINGS_PLACE
        if evidence >= WORTH_READING:
            yield (start, end), evidence


def _windows(text: str, suspects: Sequence[Bounds]) -> list[Bounds]:
    words = [word.span() for word in re.finditer(r"\S{1,40}", text)] if suspects else []
    starts = [start for start, _ in words]
    windows: list[Bounds] = []
    for index in np.searchsorted(starts, [start for start, _ in suspects], side="right") - 1:
        around = words[max(0, index - WORDS_OF_CONTEXT) : index + WORDS_OF_CONTEXT + 1]
        start, end = around[0][0], around[-1][1]
        if windows and start <= windows[-1][1] and end - windows[-1][0] < LONGEST_WINDOW:
            start = windows.pop()[0]
        windows.append((start, end))
    return windows


def _read(texts: Sequence[str], windows: Sequence[Sequence[Bounds]]) -> list[Matrix]:
    """For each character inside a window, the name model's chance that it is part of a person's name."""
    chances = [np.zeros(len(text), dtype=np.float32) for text in texts]
    places = [(number, start, end) for number, found in enumerate(windows) for start, end in found]
    if not places:
        return chances
    model = load_transformer(NAME_MODEL, occasional=True)
    weight, bias = _classifier(model.folder)
    is_person = [label.endswith("PER") for label in model.labels]
    encodings = [model.tokenize(texts[number][start:end]) for number, start, end in places]
    for index, states in model.read([encoding.ids for encoding in encodings]):
        number, first, _ = places[index]
        odds = np.exp(states @ weight.T + bias)
        for (start, end), chance in zip(encodings[index].offsets, odds[:, is_person].sum(1) / odds.sum(1), strict=True):
            chances[number][first + start : first + end] = chance
    return chances


@cache
def _classifier(folder: Path) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    with np.load(folder / "classifier.npz") as classifier:
        return classifier["weight"], classifier["bias"]


def _people(text: str, suspects: dict[Bounds, float], guesses: Matrix, readings: Matrix) -> Iterator[Cut]:
    """Each name grows from a word that is surely part of one, so that no first name or surname is left behind."""
    sure = {
        word
        for word, evidence in suspects.items()
        if evidence >= BEYOND_DOUBT or evidence + _log_odds(readings[word[0]]) >= ENOUGH
    }
    if not sure:
        return
    # What is listed with a person is a person: "Ana and Teo".
    starts, ends = {start for start, _ in sure}, {end for _, end in sure}
    sure |= {
        (start, end)
        for start, end in suspects
        if (text.startswith(" and ", end) and end + 5 in starts)
        or (text.endswith(" and ", 0, start) and start - 5 in ends)
    }
    chances = np.maximum(guesses, readings)
    runs: list[list[Bounds]] = []
    for match in _NAME_WORD.finditer(text):
        word, follows = match.span(), bool(runs and _BETWEEN_NAMES.fullmatch(text, runs[-1][-1][1], match.start()))
        follows_a_name = follows and runs[-1][-1] in sure
        if word in sure or _may_be_part(text, word, chances[word[0]], runs[-1][-1] if follows_a_name else None):
            runs.append([*(runs.pop() if follows else ()), word])
    for run in runs:
        start, end = run[0][0], run[-1][1]
        if not sure.isdisjoint(run) and not _is_a_signboard(text, start, end):
            initial = re.match(r" [A-HJ-Z]\b(?![-'’])", text[end : end + 3])
            yield name_cut(text, start, end + (initial.end() if initial else 0))


def _may_be_part(text: str, bounds: Bounds, chance: float, name_before: Bounds | None) -> bool:
    word = text[slice(*bounds)]
    if word.lower() in _NEVER_A_NAME | DOING or (word.lower() in THINGS and chance < 0.9):
        return False
    if name_before and text[name_before[0]].isupper():
        return word[0].isupper()
    if name_before and is_rare_word(word) and not word.endswith(("ed", "ing", "ly")):
        return True
    is_marked = is_rare_word(word) or (word.istitle() and bool(word_before(text, bounds[0])))
    return chance >= (0.02 if is_marked else 0.4)


def _is_a_signboard(text: str, start: int, end: int) -> bool:
    """As "Ada Byron Hall" and "Hart & Sons" are."""
    following = re.match(r"(?:['’]s)? (?:& )?([A-Z]\w+)", text[end : end + 30])
    return bool(following and following[1].lower() in THINGS) and not is_surely_a_person(text, start, end)


def _title_before(text: str, start: int) -> re.Match[str] | None:
    return _TITLE.search(text, max(0, start - 12), start)
