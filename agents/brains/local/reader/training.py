"""Writes `weights.npz` afresh from `examples/` and `cues.txt`, in about ten minutes. Only this needs PyTorch.

pip install torch && lucid shell -c "from agents.brains.local.reader.training import train; train()"
"""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from typing import Any

import numpy as np

from agents.brains.local.reader.features import MARKS, WORD, cues, meanings, spelling
from agents.brains.local.reader.marking import WEIGHTS
from agents.brains.local.reader.variations import read_examples, unmark, vary
from agents.brains.materials import Vector

VARIATIONS = 2
NETWORKS = 3
EPOCHS = 10
BATCH = 32
NARROWED, WORD_WIDTH, STATE = 64, 32, 72
KNOWN_FROM = 5  # A rarer word is known by its vector and its cues alone.


@dataclass(frozen=True)
class Sample:
    spellings: list[str]
    marks: list[int]
    cues: Vector
    meanings: Vector


def train() -> None:
    examples = read_examples()
    varied = islice(vary(examples, random.Random(0)), VARIATIONS * len(examples))
    fit([_sample(example) for example in [*(f"{example}." for example in examples), *varied]])


def fit(samples: list[Sample]) -> None:
    counts = Counter(word for one in samples for word, mark in zip(one.spellings, one.marks, strict=True) if not mark)
    vocabulary = sorted(word for word, count in counts.items() if count >= KNOWN_FROM)
    ids = {word: index for index, word in enumerate(vocabulary, 1)}
    networks = [_fit_one(samples, ids, seed) for seed in range(NETWORKS)]
    stacks: dict[str, Any] = {name: np.array([one[name] for one in networks], np.float16) for name in networks[0]}
    np.savez_compressed(WEIGHTS, vocabulary=vocabulary, **stacks)


def _sample(example: str) -> Sample:
    text, marks = unmark(example)
    words = WORD.findall(text)
    return Sample([spelling(word) for word in words], marks, cues(words), meanings(text))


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
        words = torch.tensor([[ids.get(word, 0) * (chance.random() > 0.15) for word in one.spellings] for one in batch])
        # Some remarks are shown without their vectors, which is how they come with another encoder.
        vectors = torch.tensor(np.array([one.meanings * (chance.random() > 0.25) for one in batch], np.float32))
        narrowed = network["narrow"](vectors)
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
