"""What the gate finds in a text, and what it hands back."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Removal:
    """Words that were taken out, exactly as written, and why in plain words."""

    text: str
    kind: str


@dataclass(frozen=True)
class Minimised:
    """What may leave. When `sensitive`, the private part is the subject, and the author must approve it first."""

    text: str
    removed: tuple[Removal, ...]
    sensitive: bool


@dataclass(frozen=True)
class Cut:
    """A stretch of the text that must not leave, and the words that take its place."""

    start: int
    end: int
    kind: str
    stand_in: str = ""


def cuts_within(cuts: Sequence[Cut], start: int, end: int) -> Sequence[Cut]:
    """Those of the merged `cuts` that reach into a stretch."""
    return cuts[bisect_right(cuts, start, key=lambda cut: cut.end) : bisect_left(cuts, end, key=lambda cut: cut.start)]


def merge_cuts(cuts: Iterable[Cut]) -> list[Cut]:
    """In order and without overlaps. Of two that overlap, the earlier, then the longer, gives the kind."""
    merged: list[Cut] = []
    for cut in sorted(cuts, key=lambda cut: (cut.start, -cut.end)):
        if merged and cut.start < merged[-1].end:
            merged[-1] = replace(merged[-1], end=max(cut.end, merged[-1].end))
        else:
            merged.append(cut)
    return merged
