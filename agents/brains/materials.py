"""What each step shows a brain. A brain can see nothing else, so it can leak nothing else."""

from dataclasses import dataclass, field
from textwrap import shorten

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
# A network's offers are counted only this far, to tell a young one from the rest.
MANY_OFFERS = 100


@dataclass(frozen=True)
class Passage:
    """A request, an offer or an earlier finding, with the encoder's unit vector of its text."""

    id: str
    text: str
    vector: Vector = field(compare=False, repr=False)


@dataclass(frozen=True)
class Remark:
    """Guidance, or feedback together with the finding that it concerns."""

    text: str
    verdict: str = ""  # "useful", "not-useful", "already-knew" or empty
    finding: str = ""


@dataclass(frozen=True)
class Lesson:
    """A piece of knowhow: what holds for the user beyond one interest. No step that can send is shown one."""

    name: str
    description: str  # the interests that it is for; all, if empty
    body: str

    @classmethod
    def about(cls, subject: str, body: str) -> "Lesson":
        """One that the agent writes, named after what it is for."""
        subject = " ".join(subject.split())[:300]
        subject = subject[:1].upper() + subject[1:]
        return cls(shorten(subject, 60, placeholder="…") or "In general", subject, body)


@dataclass(frozen=True)
class Reflect:
    interest: str
    note: str
    remarks: tuple[Remark, ...]  # the new ones, oldest first
    knowhow: tuple[Lesson, ...] = ()  # what bears on this interest, oldest first


@dataclass(frozen=True)
class Ask:
    """`note` and `last_wording` are filled only for a check."""

    interest: str
    note: str = ""
    last_wording: str = ""


@dataclass(frozen=True)
class Prepare:
    passages: tuple[str, ...]


@dataclass(frozen=True)
class Answer:
    """One peer's request, and the user's own offers that its interest has not had yet, nearest first.

    `crowd` holds the cosines between the request and the nearest offer of each of the nearest users so far,
    highest first. It is short in a young or tiny network.
    """

    request: Passage
    offers: tuple[Passage, ...]
    crowd: tuple[float, ...] = ()
    network_offers: int = MANY_OFFERS


@dataclass(frozen=True)
class Source:
    """One offer of a reply or an ambient contribution, as it was delivered."""

    id: str
    text: str
    vector: Vector = field(compare=False, repr=False)
    author: str = ""  # an opaque label, the same for one peer within the step
    written_for_request: bool = False  # a person read the request and wrote this to answer it


@dataclass(frozen=True)
class Review:
    interest: str
    note: str
    private_context: str
    sources: tuple[Source, ...]  # oldest first
    findings: tuple[Passage, ...] = ()  # earlier ones for this interest, oldest first
    feedback: tuple[Remark, ...] = ()
    request: Passage | None = None  # the current cycle's, which `crowd` is measured against
    crowd: tuple[float, ...] = ()
    network_offers: int = MANY_OFFERS
    knowhow: tuple[Lesson, ...] = ()  # what bears on this interest, oldest first; the note wins over it
