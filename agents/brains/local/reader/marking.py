"""Runs the reader: small two-way LSTMs over the encoder's word vectors, whose verdicts are averaged."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np

from agents.brains.local.reader import frames
from agents.brains.local.reader.features import MARKS, WORD, Mark, cues, meanings, spelling
from agents.brains.materials import Vector

WEIGHTS = Path(__file__).with_name("weights.npz")
# A wrong rule silences good replies, so a doubtful span is left unmarked, and the note says that it was not understood.
SURE = 0.4
SURE_TO_REQUIRE = 0.6
FRAME_WEIGHT = 3.0
_TAG = re.compile(r"</?[a-z][^<>]*>", re.IGNORECASE)

Network = dict[str, Vector]


@dataclass(frozen=True)
class Span:
    mark: Mark
    start: int
    text: str


def find_spans(text: str) -> list[Span]:
    words = list(WORD.finditer(text))
    plain = [word[0] for word in words if word[0][-1].isalnum()]
    foreign = len(plain) > 2 and not cues(plain).any()
    if not words or foreign or _TAG.search(text):  # It was trained on English prose alone, and would guess.
        return []
    vocabulary, networks = _load()
    ids = [vocabulary.get(spelling(word[0]), 0) for word in words]
    vectors, classes = meanings(text), cues([word[0] for word in words])
    chances = np.mean([_chances(network, vectors, ids, classes) for network in networks], axis=0)
    marked = [chance < 0.5 for chance in chances[:, 0]]
    for index in range(1, len(words) - 1):  # Both sides of an "or" are wanted or unwanted alike.
        marked[index] |= words[index][0] == "or" and marked[index - 1] and marked[index + 1]
    spans = []
    for is_marked, group in groupby(range(len(words)), key=marked.__getitem__):
        run = list(group)
        start, end = words[run[0]].start(), words[run[-1]].end()
        if is_marked and (mark := _decide(chances[run].mean(axis=0), text, start, end)) != Mark.NONE:
            spans.append(Span(mark, start, text[start:end]))
    return spans


def _decide(votes: Vector, text: str, start: int, end: int) -> Mark:
    votes[0] = 0
    if MARKS[int(votes.argmax())] in frames.ATTITUDES:
        votes = votes * np.exp(FRAME_WEIGHT * frames.leanings(text, start, end))
    mark = MARKS[int(votes.argmax())]
    share = dict(zip(MARKS, votes / votes.sum(), strict=True))
    if mark == Mark.REQUIRED and share[mark] < SURE_TO_REQUIRE:
        return Mark.PREFERRED if share[mark] + share[Mark.PREFERRED] >= SURE_TO_REQUIRE else Mark.NONE
    return mark if share[mark] >= SURE else Mark.NONE


def _chances(network: Network, vectors: Vector, ids: list[int], classes: Vector) -> Vector:
    """One row a word, and one column a mark. The names of the weights are PyTorch's."""
    rows = np.hstack([vectors @ network["narrow.weight"].T, network["words.weight"][ids], classes])
    states = np.hstack([_sweep(network, "l0", rows), _sweep(network, "l0_reverse", rows[::-1])[::-1]])
    scores = states @ network["mark.weight"].T + network["mark.bias"]
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances: Vector = odds / odds.sum(axis=1, keepdims=True)
    return chances


def _sweep(network: Network, direction: str, rows: Vector) -> Vector:
    recurrent = network[f"lstm.weight_hh_{direction}"]
    bias = network[f"lstm.bias_ih_{direction}"] + network[f"lstm.bias_hh_{direction}"]
    state = cell = np.zeros(recurrent.shape[1], dtype=np.float32)
    states = []
    for row in rows @ network[f"lstm.weight_ih_{direction}"].T + bias:
        gates = (row + recurrent @ state).reshape(4, -1)
        admit, keep, _, show = (1 + np.tanh(gates / 2)) / 2
        cell = keep * cell + admit * np.tanh(gates[2])
        state = show * np.tanh(cell)
        states.append(state)
    return np.array(states)


@cache
def _load() -> tuple[dict[str, int], list[Network]]:
    with np.load(WEIGHTS) as stored:
        vocabulary = {str(word): index for index, word in enumerate(stored["vocabulary"], 1)}
        stacks = {name: stored[name].astype(np.float32) for name in stored.files if name != "vocabulary"}
    return vocabulary, [dict(zip(stacks, weights, strict=True)) for weights in zip(*stacks.values(), strict=True)]
