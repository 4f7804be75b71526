"""How much a step can need to write, so that a model that rambles is stopped soon."""

import math
from dataclasses import dataclass
from typing import Any

BYTES_PER_TOKEN = 3  # English averages about four
CALL_TOKENS = 64  # for one call, without its free text
SPARE_CHARACTERS = 300
# llama.cpp drops the whole grammar, and says nothing, if it has to count to about 2,000.
LONGEST_BOUND = 1_500


@dataclass(frozen=True)
class Room:
    calls: int = 1
    characters: int = 0  # of free text
    bytes_each: float = 1

    @classmethod
    def to_reword(cls, *texts: str, limit: int) -> "Room":
        whole = "".join(texts) or " "
        # One more than the limit, so that a text that fills its room is one that the server cut short.
        characters = min(len(whole) + SPARE_CHARACTERS, limit + 1)
        return cls(characters=characters, bytes_each=len(whole.encode()) / len(whole))

    @property
    def tokens(self) -> int:
        return CALL_TOKENS * (self.calls + 1) + math.ceil(self.characters * self.bytes_each / BYTES_PER_TOKEN)


def at_most(characters: int) -> dict[str, Any]:
    """What a string's schema says of its length."""
    return {"maxLength": characters} if characters <= LONGEST_BOUND else {}
