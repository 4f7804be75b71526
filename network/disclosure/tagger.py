"""Labels every word of a text in one pass: a small network of our own, over a small language model's states."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from network.disclosure.convolution import Matrix, Weights, forward
from network.disclosure.cues import sensitivity
from network.disclosure.vocabulary import DATA, is_english, is_given_name, is_rare_word
from network.disclosure.words import FUNCTION_WORDS, LINK, RELATIONS
from network.encoder.transformer import load_transformer
from network.passages import short_sentence_bounds

# Fixed, whatever LUCID_ENCODER is: the weights below were learned on this model's states.
READER = "sentence-transformers/all-MiniLM-L6-v2"
WEIGHTS = DATA / "tagger.npz"

TOPICS = ("health", "money", "relationships", "work", "legal")
DETAILS = ("name", "address", "credential", "reference", "contact", "sum", "employer")
LABELS = ("ordinary", *DETAILS, *TOPICS)

# The model reads 256 tokens at once, and a token is at least a character.
LONGEST_READING = 250

# A word between tags would look like a password.
_MARK_UP = re.compile(r"</?[a-z]{1,10}>")
_WORD = re.compile(r"[^\W_]+(?:['’](?!s\b)[^\W_]+)?|['’]s\b|\S")


@dataclass(frozen=True)
class Tagged:
    """A text's words and punctuation marks: where each starts and ends, and its chance of each of `LABELS`."""

    bounds: NDArray[np.int64]
    chances: Matrix

    def chance_of(self, *labels: str) -> Matrix:
        return self.chances @ _selecting(labels)

    def runs(self, chances: Matrix, least: float) -> Iterator[slice]:
        """Each stretch of words whose `chances` are all at least `least`."""
        is_in = chances >= least
        edges = np.flatnonzero(np.diff(is_in, prepend=False, append=False)) if is_in.any() else ()
        return (slice(int(first), int(last)) for first, last in zip(edges[::2], edges[1::2], strict=True))

    def span(self, words: slice) -> tuple[int, int]:
        return int(self.bounds[words.start, 0]), int(self.bounds[words.stop - 1, 1])

    def between(self, start: int, end: int) -> "Tagged":
        words = slice(*np.searchsorted(self.bounds[:, 0], (start, end)))
        return Tagged(self.bounds[words], self.chances[words])


@cache
def _selecting(labels: tuple[str, ...]) -> Matrix:
    return np.isin(LABELS, labels).astype(np.float32)


def tag(texts: Sequence[str]) -> list[Tagged]:
    tagged = []
    for text, (bounds, features) in zip(texts, describe(texts), strict=True):
        chances = forward(_weights(), features).chances
        # The network has only met English, and takes the words of another language for names and passwords.
        tagged.append(Tagged(bounds, chances if is_english(text) else np.zeros_like(chances)))
    return tagged


@cache
def _weights() -> Weights:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


def describe(texts: Sequence[str]) -> Iterator[tuple[NDArray[np.int64], Matrix]]:
    """For each text, its words' bounds, and a row for each word: what it means there, then how it is written."""
    model = load_transformer(READER)
    views = [LINK.sub(lambda link: "link".ljust(len(link[0])), text) for text in texts]
    views = [_MARK_UP.sub(lambda tag: " " * len(tag[0]), view) for view in views]
    sentences = [
        (number, start, model.tokenize(view[start:end]))
        for number, view in enumerate(views)
        for start, end in short_sentence_bounds(view, LONGEST_READING)
    ]
    words = [list(_WORD.finditer(view)) for view in views]
    bounds = [np.array([word.span() for word in found], dtype=np.int64).reshape(-1, 2) for found in words]
    meanings = [np.zeros((len(found), model.width), dtype=np.float32) for found in words]
    for index, states in model.read([encoding.ids for *_, encoding in sentences]):
        number, start, encoding = sentences[index]
        starts = [start + offset for offset, _ in encoding.offsets[1:-1]]
        owners = np.searchsorted(bounds[number][:, 0], starts, side="right") - 1
        rows, firsts, counts = np.unique(owners, return_index=True, return_counts=True)
        if len(rows):
            meanings[number][rows] = np.add.reduceat(states[1:-1], firsts) / counts[:, None]
    for view, found, spans, meaning in zip(views, words, bounds, meanings, strict=True):
        has_capitals = view[1:] != view[1:].lower()
        spellings = [
            (*_spelling(word[0][:40]), has_capitals, view[word.start() - 1 : word.start()].strip() == "")
            for word in found
        ]
        yield spans, np.hstack([meaning, np.array(spellings, dtype=np.float32).reshape(-1, SPELLING_WIDTH)])


def gists(texts: Sequence[str]) -> Matrix:
    """A unit vector for each text, from the small model: enough to compare subjects, and cheap."""
    model = load_transformer(READER)
    vectors = np.zeros((len(texts), model.width), dtype=np.float32)
    for index, states in model.read([model.tokenize(text).ids for text in texts]):
        vectors[index] = states.mean(axis=0)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


@lru_cache(maxsize=4096)
def _spelling(word: str) -> tuple[bool, ...]:
    lower, digits = word.lower(), sum(map(str.isdigit, word))
    is_word = word[0].isalpha() and not digits
    return (
        is_word and is_given_name(word),
        is_word and is_rare_word(word),
        *(sensitivity(lower) if is_word else (False, False)),
        lower in FUNCTION_WORDS,
        lower in RELATIONS,
        word[0].isupper(),
        word.isupper() and len(word) > 1,
        word[1:] != lower[1:] and not word.isupper(),
        word.isdigit(),
        0 < digits < len(word),
        digits >= 3,
        digits >= 5,
        len(word) >= 12,
        word in ".!?",
        word in ",;:()—–",
        not word[0].isalnum(),
    )


SPELLING_WIDTH = 19
