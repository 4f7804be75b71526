"""Judges whether a clause tells something personal: a kernel classifier over the encoder's vectors."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from network.disclosure.vocabulary import DATA
from network.encoder import DIMENSIONS, encode, encoder_name
from network.encoder.store import fetch_model

# Each file of examples, and what a removal on its account is called. The last file holds what is not personal.
KINDS = {
    "health": "health detail",
    "money": "money detail",
    "relationships": "relationship detail",
    "work": "trouble at work",
    "legal": "legal trouble",
}
EXAMPLES = [DATA / "examples" / f"{topic}.txt" for topic in (*KINDS, "ordinary")]
SHARPNESS = 2.0
RIDGE = 0.3


@dataclass(frozen=True)
class Judgment:
    """`score` is near 1 for a personal clause, and near 0 for an ordinary one or one unlike any example.

    `likeness` is the cosine to the nearest personal example.
    """

    score: float
    kind: str
    likeness: float


def judge(clauses: Sequence[str]) -> list[Judgment]:
    if not clauses:
        return []
    examples, weights = fit_topics(encoder_name())
    cosines = encode(clauses) @ examples.T
    scores = _kernel(cosines) @ weights
    likenesses = cosines[:, : _count_personal_examples()].max(axis=1)
    kinds = list(KINDS.values())
    return [
        Judgment(float(row.sum()), kinds[int(row.argmax())], float(likeness))
        for row, likeness in zip(scores, likenesses, strict=True)
    ]


@cache
def _count_personal_examples() -> int:
    return sum(len(file.read_text(encoding="utf-8").splitlines()) for file in EXAMPLES[:-1])


def fitted_path(encoder: str) -> Path:
    recipe = b"".join(path.read_bytes() for path in EXAMPLES) + f"{SHARPNESS} {RIDGE}".encode()
    return fetch_model(encoder) / f"topics-{hashlib.sha256(recipe).hexdigest()[:12]}.npy"


@cache
def fit_topics(encoder: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The examples' vectors and their weights for the configured encoder, fitted once and kept beside it."""
    path = fitted_path(encoder)
    if not path.exists():
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                _fit(path)
    # Mapped, so that all processes share one copy.
    fitted = np.asarray(np.load(path, mmap_mode="r"))
    return fitted[:, :DIMENSIONS], fitted[:, DIMENSIONS:]


def _fit(path: Path) -> None:
    groups = [file.read_text(encoding="utf-8").splitlines() for file in EXAMPLES]
    examples = encode([clause for group in groups for clause in group])
    targets = np.repeat(np.eye(len(groups), len(KINDS)), [len(group) for group in groups], axis=0)
    weights = np.linalg.solve(_kernel(examples @ examples.T) + RIDGE * np.eye(len(examples)), targets)
    draft = path.with_suffix(".draft.npy")
    np.save(draft, np.hstack([examples, weights.astype(np.float32)]))
    draft.rename(path)


def _kernel(cosines: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(np.exp(SHARPNESS * (cosines - 1)), dtype=np.float32)
