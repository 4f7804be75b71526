"""Writes the weights afresh from `examples/` and `cues.txt`, in about a quarter of an hour. Only this needs PyTorch.

pip install torch && lucid shell -c "from agents.brains.local.reader.training import train; train()"
"""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from typing import Any

import numpy as np

from agents.brains.local.reader import frames
from agents.brains.local.reader.features import MARKS, WORD, Mark, cues, meanings, spelling
from agents.brains.local.reader.marking import WEIGHTS
from agents.brains.local.reader.variations import marked_parts, read_examples, unmark, vary
from agents.brains.materials import Vector
from network.encoder import DIMENSIONS, encode

VARIATIONS = 4
# Without the encoder's vectors, which is how remarks come under another encoder. They cost little to make.
BARE_VARIATIONS = 4
NETWORKS = 3
EPOCHS = 8
BATCH = 32
RIDGE = 0.2
NARROWED, WORD_WIDTH, STATE = 64, 32, 80
KNOWN_FROM = 10  # A rarer word is known by its vector and its cues alone.


@dataclass(frozen=True)
class Sample:
    spellings: list[str]
    marks: list[int]
    cues: Vector
    meanings: Vector


def train() -> None:
    examples = read_examples()
    fit_frames(examples)
    varied = vary(examples, random.Random(0))
    encoded = [*(f"{example}." for example in examples), *islice(varied, VARIATIONS * len(examples))]
    bare = islice(varied, BARE_VARIATIONS * len(examples))
    fit([*(_sample(one, encoded=True) for one in encoded), *(_sample(one, encoded=False) for one in bare)])


def fit(samples: list[Sample]) -> None:
    counts = Counter(word for one in samples for word, mark in zip(one.spellings, one.marks, strict=True) if not mark)
    vocabulary = sorted(word for word, count in counts.items() if count >= KNOWN_FROM)
    ids = {word: index for index, word in enumerate(vocabulary, 1)}
    networks = [_fit_one(samples, ids, seed) for seed in range(NETWORKS)]
    stacks: dict[str, Any] = {name: np.array([one[name] for one in networks], np.float16) for name in networks[0]}
    np.savez_compressed(WEIGHTS, vocabulary=vocabulary, **stacks)


def fit_frames(examples: list[str]) -> None:
    """Ridge regression from each blanked sentence to its mark."""
    marks: dict[str, Mark] = {}
    for example in examples:
        text, _ = unmark(example)
        marks |= {frames.frame(text, *at): mark for mark, *at in marked_parts(example) if mark in frames.ATTITUDES}
    rows = np.pad(encode(list(marks)), ((0, 0), (0, 1)), constant_values=1).astype(np.float64)
    targets = np.eye(len(MARKS))[[MARKS.index(mark) for mark in marks.values()]]
    weights = np.linalg.solve(rows.T @ rows + RIDGE * np.eye(rows.shape[1]), rows.T @ targets)
    np.save(frames.WEIGHTS, weights.astype(np.float32))


def _sample(example: str, *, encoded: bool) -> Sample:
    text, marks = unmark(example)
    words = WORD.findall(text)
    vectors = meanings(text) if encoded else np.zeros((len(words), DIMENSIONS), dtype=np.float32)
    return Sample([spelling(word) for word in words], marks, cues(words), vectors)


def _fit_one(samples: list[Sample], ids: dict[str, int], seed: int) -> dict[str, Vector]:
    torch = import_module("torch")
    torch.manual_seed(seed)
    nn, drop, chance = torch.nn, torch.nn.functional.dropout, random.Random(seed)
    width = NARROWED + WORD_WIDTH + samples[0].cues.shape[1]
    network = nn.ModuleDict(
        {
            "narrow": nn.Linear(samples[0].meanings.shape[1], NARROWED, bias=False),
            "words": nn.Embedding(len(ids) + 1, WORD_WIDTH),
            "lstm": nn.LSTM(width, STATE, batch_first=True, bidirectional=True),
            "mark": nn.Linear(2 * STATE, len(MARKS)),
        }
    )
    nn.init.normal_(network["words"].weight, std=0.3)
    batches = [batch for _ in range(EPOCHS) for batch in _batches(samples, chance)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, total_steps=len(batches))
    for batch in batches:
        words = torch.tensor([[ids.get(word, 0) * (chance.random() > 0.1) for word in one.spellings] for one in batch])
        narrowed = network["narrow"](torch.tensor(np.array([one.meanings for one in batch], np.float32)))
        rows = [
            drop(narrowed + 0.3 * torch.randn_like(narrowed) * (narrowed != 0), 0.35),
            drop(network["words"](words), 0.2),
            drop(torch.tensor(np.array([one.cues for one in batch])), 0.05),
        ]
        scores = network["mark"](drop(network["lstm"](torch.cat(rows, -1))[0], 0.3))
        marks = torch.tensor([one.marks for one in batch])
        loss = nn.functional.cross_entropy(scores.flatten(0, 1), marks.flatten(), reduction="sum", label_smoothing=0.02)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return {name: weight.numpy() for name, weight in network.state_dict().items()}


def _batches(samples: list[Sample], chance: random.Random) -> list[list[Sample]]:
    """Each of one length, so that nothing is padded."""
    by_length = defaultdict(list)
    for sample in chance.sample(samples, len(samples)):
        by_length[len(sample.marks)].append(sample)
    batches = [group[start : start + BATCH] for group in by_length.values() for start in range(0, len(group), BATCH)]
    return chance.sample(batches, len(batches))
