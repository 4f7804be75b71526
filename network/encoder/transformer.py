"""Runs a converted BERT-family or MPNet model on the CPU."""

import json
import os
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from django.conf import settings
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from network.encoder.store import fetch_model

# Larger batches are no faster on a CPU, and their buffers stay in the process.
BATCH_TOKENS = 160


class Transformer:
    def __init__(self, folder: Path) -> None:
        # Imported here so that a process that never encodes does not pay for it.
        import ctranslate2

        description = json.loads((folder / "description.json").read_text(encoding="utf-8"))
        self.folder = folder
        self.width: int = description["width"]
        self.labels: list[str] = description["labels"]
        self.pools_first_token: bool = description["pools_first_token"]
        self._first_position: int | None = description["first_position"]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._model = ctranslate2.Encoder(
            str(folder), compute_type="int8", intra_threads=settings.LUCID_ENCODER_THREADS
        )

    def tokenize(self, text: str, pair: str | None = None) -> Encoding:
        """As many tokens of a text, or of a pair of texts, as the model can read."""
        # The tokenizer refuses lone surrogates. Each becomes one "?", so offsets still hold.
        return self._tokenizer.encode(
            text.encode(errors="replace").decode(), pair and pair.encode(errors="replace").decode()
        )

    def read(self, sequences: Sequence[list[int]]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """Yield each sequence's index and its last layer, one row a token, shortest sequence first."""
        for batch in _batch_by_length(sequences):
            ids = [sequences[index] for index in batch]
            output = self._model.forward_batch(ids, token_type_ids=[self._second_ids(len(row)) for row in ids])
            states = np.array(output.last_hidden_state, dtype=np.float32)
            for row, index in enumerate(batch):
                yield index, states[row, : len(sequences[index])]

    def _second_ids(self, length: int) -> list[int]:
        """Indexes into the second embedding table: positions for MPNet, the first segment for BERT."""
        if self._first_position is None:
            return [0] * length
        return list(range(self._first_position, self._first_position + length))


def _batch_by_length(sequences: Sequence[list[int]]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(sequences)), key=lambda index: len(sequences[index])):
        if batch and (len(batch) + 1) * len(sequences[index]) > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


_loaded: dict[tuple[int, str], Transformer] = {}
_occasional: list[tuple[int, str]] = []
_loading = threading.Lock()


def load_transformer(name: str, *, occasional: bool = False) -> Transformer:
    """This process's copy of a model, fetched and loaded on first use.

    Of the `occasional` ones it keeps only the latest: each takes 100 MB, and a fraction of a second to load again.
    """
    # A model's threads do not survive a fork, so a child must not use its parent's copy.
    key = (os.getpid(), name)
    with _loading:
        if key not in _loaded:
            if occasional:
                while _occasional:
                    _loaded.pop(_occasional.pop(), None)
                _occasional.append(key)
            _loaded[key] = Transformer(fetch_model(name))
        return _loaded[key]
