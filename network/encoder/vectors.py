"""Sentence vectors from the configured encoder, with the recent ones remembered."""

import threading
from collections import OrderedDict
from collections.abc import Sequence

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from network.encoder.store import ModelUnavailableError
from network.encoder.transformer import load_transformer

DIMENSIONS = 768
REMEMBERED_VECTORS = 1024

Vector = NDArray[np.float32]

_recent: OrderedDict[tuple[str, str], Vector] = OrderedDict()
_recent_lock = threading.Lock()


def encoder_name() -> str:
    """The name to store beside a vector: vectors of different encoders cannot be compared."""
    return str(settings.LUCID_ENCODER)


def encode(texts: Sequence[str]) -> NDArray[np.float32]:
    """One unit vector a row, in the order given. A narrower encoder's vectors are padded with zeros."""
    name = encoder_name()
    vectors = _recall(name, texts)
    if missing := [text for text in dict.fromkeys(texts) if text not in vectors]:
        fresh = _compute(name, missing)
        _remember(name, fresh)
        vectors |= fresh
    return np.array([vectors[text] for text in texts], dtype=np.float32).reshape(len(texts), DIMENSIONS)


def _compute(name: str, texts: list[str]) -> dict[str, Vector]:
    transformer = load_transformer(name)
    if transformer.width > DIMENSIONS:
        raise ModelUnavailableError(
            f"{name} makes vectors of {transformer.width} numbers: set LUCID_ENCODER to one of at most {DIMENSIONS}."
        )
    vectors = {}
    for index, states in transformer.read([transformer.tokenize(text).ids for text in texts]):
        pooled = states[0] if transformer.pools_first_token else states.mean(axis=0)
        vector = np.zeros(DIMENSIONS, dtype=np.float32)
        vector[: len(pooled)] = pooled / np.linalg.norm(pooled)
        vectors[texts[index]] = vector
    return vectors


def _recall(name: str, texts: Sequence[str]) -> dict[str, Vector]:
    with _recent_lock:
        known = {text: _recent[name, text] for text in texts if (name, text) in _recent}
        for text in known:
            _recent.move_to_end((name, text))
    return known


def _remember(name: str, vectors: dict[str, Vector]) -> None:
    with _recent_lock:
        _recent.update({(name, text): vector for text, vector in vectors.items()})
        while len(_recent) > REMEMBERED_VECTORS:
            _recent.popitem(last=False)
