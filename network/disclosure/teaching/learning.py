"""Fits the tagger's network to labelled texts, by gradient descent with Adam."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from network.disclosure.convolution import DISTANCES, Matrix, Weights, forward, shift
from network.disclosure.tagger import LABELS, SPELLING_WIDTH, describe
from network.disclosure.teaching.lessons import Lesson

WIDTH = 128
ROUNDS = 6
TEXTS_PER_STEP = 32
RATE = 0.003
DECAY = 0.05
DROPOUT = 0.15
MEANING_DROPOUT = 0.3
# The lists of names and sensitive words are never complete, so the network must also manage without them.
SPELLING_DROPOUT = np.array([0.25, 0.1, 0.3, 0.3, *[0] * (SPELLING_WIDTH - 4)])

# A text's features, and for each word its index in LABELS.
Reading = tuple[NDArray[np.float16], NDArray[np.int64]]


def read_lessons(lessons: Sequence[Lesson]) -> list[Reading]:
    readings = []
    for first in tqdm(range(0, len(lessons), 500), desc="Reading", disable=None):
        batch = lessons[first : first + 500]
        for lesson, (bounds, features) in zip(batch, describe([lesson.text for lesson in batch]), strict=True):
            labels = np.array([LABELS.index(lesson.labels[start]) for start in bounds[:, 0]])
            readings.append((features.astype(np.float16), labels))
    return readings


def learn(readings: Sequence[Reading]) -> dict[str, NDArray[np.float16]]:
    random = np.random.default_rng(0)
    weights = _first_weights(readings[0][0].shape[1], random)
    means = {name: np.zeros_like(weight) for name, weight in weights.items()}
    squares = {name: np.zeros_like(weight) for name, weight in weights.items()}
    order = (readings[index] for _ in range(ROUNDS) for index in random.permutation(len(readings)))
    steps = ROUNDS * len(readings) // TEXTS_PER_STEP
    for step in tqdm(range(steps), desc="Learning", disable=None):
        rate = RATE * min(step / 100, 1 - step / steps)
        for name, slope in _slopes(weights, list(islice(order, TEXTS_PER_STEP)), random).items():
            means[name] += 0.1 * (slope - means[name])
            squares[name] += 0.01 * (slope**2 - squares[name])
            weights[name] -= rate * (means[name] / (np.sqrt(squares[name]) + 1e-8) + DECAY * weights[name])
    return {name: weight.astype(np.float16) for name, weight in weights.items()}


def _first_weights(features: int, random: np.random.Generator) -> Weights:
    shapes = {"0": (features, WIDTH), "": (WIDTH, len(LABELS))}
    shapes |= {str(layer + 1): (3 * WIDTH, WIDTH) for layer in range(len(DISTANCES))}
    weights: Weights = {}
    for layer, (rows, columns) in shapes.items():
        weights[f"weight{layer}"] = random.normal(0, rows**-0.5, (rows, columns)).astype(np.float32)
        weights[f"bias{layer}"] = np.zeros(columns, dtype=np.float32)
    return weights


def _slopes(weights: Weights, batch: Sequence[Reading], random: np.random.Generator) -> Weights:
    """The gradient of the cross-entropy. The texts run as one, with blank rows between that no layer sees across."""
    gap = max(DISTANCES)
    labels = np.concatenate([np.pad(labels, (0, gap), constant_values=-1) for _, labels in batch])
    is_word = (labels >= 0)[:, None]
    features = np.zeros((len(labels), batch[0][0].shape[1]), dtype=np.float32)
    features[labels >= 0] = np.concatenate([rows for rows, _ in batch])
    meanings, spellings = features[:, :-SPELLING_WIDTH], features[:, -SPELLING_WIDTH:]
    meanings *= _dropout(meanings.shape, MEANING_DROPOUT, random)
    spellings *= random.random(spellings.shape) >= SPELLING_DROPOUT
    kept = _dropout((len(DISTANCES) + 1, len(labels), WIDTH), DROPOUT, random) * is_word
    passed = forward(weights, features, kept)

    error = (passed.chances - np.eye(len(LABELS), dtype=np.float32)[labels]) * is_word / len(labels)
    slopes = {"weight": passed.inputs[-1].T @ error, "bias": error.sum(axis=0)}
    at_state = error @ weights["weight"].T
    for layer, distance in reversed(list(enumerate((0, *DISTANCES)))):
        at_output = at_state * kept[layer] * (passed.outputs[layer] > 0)
        slopes[f"weight{layer}"] = passed.inputs[layer].T @ at_output
        slopes[f"bias{layer}"] = at_output.sum(axis=0)
        if layer:
            before, own, after = np.hsplit(at_output @ weights[f"weight{layer}"].T, 3)
            at_state = at_state + shift(before, -distance) + own + shift(after, distance)
    return slopes


def _dropout(shape: tuple[int, ...], share: float, random: np.random.Generator) -> Matrix:
    return np.asarray((random.random(shape, dtype=np.float32) >= share) / np.float32(1 - share), dtype=np.float32)
