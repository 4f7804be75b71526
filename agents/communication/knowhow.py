"""What a step stages about knowhow: that it read some, and what it has learned."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from agents.brains.materials import Lesson
from agents.communication.effects import Effect, Settling
from discovery.knowhow.pieces import Words, clean_words
from discovery.knowhow.recall import record_use
from network.refusals import Refusal

# The share of a lesson's words that must be the user's. A brain reads a peer's words beside the feedback on them,
# and a lesson lasts, so it must not be theirs to dictate.
GROUNDED = 0.8


@dataclass(kw_only=True)
class KnowhowUsed(Effect):
    """Staged before the step's other effects, which fall with it if the user has changed a piece meanwhile."""

    interest_id: UUID
    versions: list[UUID]

    def apply(self, settling: Settling) -> bool:
        return record_use(versions=self.versions, interest_id=self.interest_id)


def checked_lesson(lesson: Lesson, *, remarks: Iterable[str]) -> Words | None:
    try:
        words = clean_words(name=lesson.name, description=lesson.description, body=lesson.body)
    except Refusal:
        return None
    said, written = set(_words(" ".join(remarks))), _words(words.body)
    return words if written and sum(word in said for word in written) >= GROUNDED * len(written) else None


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
