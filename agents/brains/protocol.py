"""The contract between a wake and the brain that decides in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from agents.brains.materials import Answer, Ask, Lesson, Prepare, Reflect, Review

OFFERS_PER_MESSAGE = 3


class Reason(StrEnum):
    """Why a message needed nothing. A closed list, so that records of it carry no private text."""

    IRRELEVANT = "irrelevant"
    ONLY_ASKING = "only-asking"
    RULED_OUT = "ruled-out"
    ALREADY_KNOWN = "already-known"
    NOTHING_TO_SHARE = "nothing-to-share"


@dataclass(frozen=True)
class Result:
    """A tool's answer. A refusal (`ok` false) says why in `detail`, changes nothing and costs no action."""

    ok: bool
    detail: str = ""
    id: str = ""  # of the finding reported, so that a later source can restate it
    out_of_actions: bool = False  # stop here: whatever is undecided comes back in a follow-up wake


@dataclass(frozen=True)
class Mail:
    id: str
    role: str
    text: str


class Tools(Protocol):
    """The six tools, bound to one step. Those that are not `offered` in that step refuse."""

    @property
    def offered(self) -> tuple[str, ...]: ...

    @property
    def finished(self) -> bool:
        """Whether the step has all that it needs, or can go no further in this wake."""

    def read_available_messages(self) -> list[Mail]: ...

    def update_working_note(self, *, text: str, lessons: Sequence[Lesson] = ()) -> Result:
        """`lessons` are what the new remarks teach that outlasts the interest, in the user's own words."""

    def post_shared_message(self, *, text: str = "", offer_ids: Sequence[str] = ()) -> Result:
        """In `ask`, publish `text`. In `answer`, send up to three offers; call again to send more."""

    def send_direct_message(self, *, peer_id: str, text: str) -> Result: ...

    def report_finding(
        self, *, source_ids: Sequence[str], text: str = "", speaks_to: str = "", restates: str = ""
    ) -> Result:
        """Report what the sources say; `text` defaults to the first source's own words.

        `speaks_to` quotes the part of the interest that it answers. With `restates`, the id of an earlier
        finding, the sources join that finding instead, which costs no action.
        """

    def finish_without_action(self, *, reason: str, message_ids: Sequence[str] = ()) -> Result:
        """Record a `Reason` for the given messages, or for all that are still undecided."""


@dataclass
class Usage:
    """What a brain has spent in this wake. The wake stores it, whether it settles or fails."""

    model_calls: int = 0
    tokens: int = 0


class BrainError(Exception):
    """The step cannot be completed. `outcome` is a short name without private text, such as "cut-off"."""

    def __init__(self, outcome: str) -> None:
        super().__init__(outcome)
        self.outcome = outcome


class Outage(BrainError):
    """No fault of the mail's: the mailbox rests, for `retry_after` seconds if given, and loses nothing."""

    def __init__(self, outcome: str, *, retry_after: float | None = None) -> None:
        super().__init__(outcome)
        self.retry_after = retry_after


class WakeSpent(Exception):
    """The wake has used its share of steps, tokens or time. Finished steps settle and the rest follows."""


class Brain(Protocol):
    """Made afresh for each wake."""

    usage: Usage

    def reflect(self, material: Reflect, tools: Tools) -> None:
        """Must rewrite the note."""

    def ask(self, material: Ask, tools: Tools) -> None:
        """Must post a wording, which the gate then minimises, or finish with `NOTHING_TO_SHARE`."""

    def prepare(self, material: Prepare) -> list[str]:
        """One draft offer for each passage, for the gate to minimise; empty where it has nothing to offer."""

    def answer(self, material: Answer, tools: Tools) -> None:
        """Must post offers, or finish without action."""

    def review(self, material: Review, tools: Tools) -> None:
        """Must decide every source, unless the actions run out."""
