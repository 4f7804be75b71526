"""A plain view of a text for patterns to read, with the way back to the original's positions."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from network.disclosure.results import Cut

_LOOKALIKES = str.maketrans("‘’ʼ“”‐‑‒−øØłŁđĐı", "'''\"\"----oOlLdDi")


class Folded:
    """The text without accents, wide forms or invisible characters, and with every script's digits as 0 to 9."""

    def __init__(self, original: str, *, keep_case: bool = True) -> None:
        self._length = len(original)
        self._origins: Sequence[int] = range(len(original))
        self.text = original if keep_case else original.lower()
        if not original.isascii():
            parts = [_fold(character if keep_case else character.casefold()) for character in original]
            self._origins = [index for index, part in enumerate(parts) for _ in part]
            self.text = "".join(parts) if keep_case else "".join(part.lower()[: len(part)] for part in parts)

    def unfold(self, cut: Cut) -> Cut:
        """The same cut in the original, with any accents that trail its last letter."""
        following = self._origins[cut.end] if cut.end < len(self._origins) else self._length
        return Cut(self._origins[cut.start], max(following, self._origins[cut.end - 1] + 1), cut.kind, cut.stand_in)


@lru_cache(maxsize=4096)
def _fold(character: str) -> str:
    if len(character) == 1 and character.isdecimal():
        return str(int(character))
    parts = unicodedata.normalize("NFKD", character).translate(_LOOKALIKES)
    return "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Cf"))
