"""One measured figure, beside its baseline from the same run."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Figure:
    name: str
    measured: str
    baseline: str
    target: str
    met: bool

    def __str__(self) -> str:
        baseline = f" | baseline: {self.baseline}" if self.baseline else ""
        return f"{'met   ' if self.met else 'MISSED'} {self.name}: {self.measured}{baseline} | target: {self.target}"


def p95(values: Sequence[float]) -> float:
    return float(np.percentile(values, 95))
