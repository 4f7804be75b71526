"""What the encoder makes of the model-written sentences in `examples/`.

They stand in for a crowd where the network has none, and teach two linear classifiers to tell a passage that
gives something from one that asks and from small talk. Fitting them at run time makes them suit any encoder.
"""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from django.conf import settings
from filelock import FileLock

from agents.brains.materials import Vector
from network.encoder import encode, encoder_name

KINDS = ("asking", "telling", "musing", "chatting")
RIDGE = 1.0


@dataclass(frozen=True)
class Classifier:
    weights: Vector
    bias: float

    def __call__(self, vector: Vector) -> float:
        """About 1 for a typical member of the class, and -1 for a typical passage that tells something."""
        return float(self.weights @ vector) - self.bias


@dataclass(frozen=True)
class Reference:
    background: Vector
    asking: Classifier
    small_talk: Classifier


def load_reference() -> Reference:
    """Only the first call on a machine runs the encoder, for some seconds; call it at start-up to spare a wake."""
    return _load(encoder_name())


@cache
def _load(encoder: str) -> Reference:
    folder = Path(__file__).with_name("examples")
    examples = [(folder / f"{kind}.txt").read_text(encoding="utf-8").splitlines() for kind in KINDS]
    vectors = _stored_vectors(encoder, [line for lines in examples for line in lines])
    asking, telling, musing, chatting = np.split(vectors, np.cumsum([len(lines) for lines in examples])[:-1])
    return Reference(np.vstack([telling, musing]), _fit(asking, telling), _fit(np.vstack([musing, chatting]), telling))


def _stored_vectors(encoder: str, texts: list[str]) -> Vector:
    digest = hashlib.sha256("\n".join([encoder, *texts]).encode()).hexdigest()[:16]
    path = Path(settings.LUCID_CACHE) / "examples" / f"{digest}.npy"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                partial = path.with_suffix(".partial.npy")
                np.save(partial, encode(texts))
                partial.replace(path)
    vectors: Vector = np.load(path)
    return vectors


def _fit(members: Vector, others: Vector) -> Classifier:
    """Ridge regression in its dual form, as there are fewer examples than dimensions."""
    centre = (members.mean(axis=0) + others.mean(axis=0)) / 2
    rows = np.vstack([members, others]) - centre
    labels = np.concatenate([np.ones(len(members)), -np.ones(len(others))])
    weights = rows.T @ np.linalg.solve(rows @ rows.T + RIDGE * np.eye(len(rows)), labels)
    return Classifier(weights.astype(np.float32), float(centre @ weights))
