"""Finds a user's never-share terms."""

import re
from collections.abc import Iterable
from functools import lru_cache

from network.disclosure.folding import Folded
from network.disclosure.results import Cut

NEVER_SHARE = "never-share term"

# Scripts written without spaces (Thai to Khmer, kana, Han) or with particles attached (Hangul) have no word edges.
_EDGELESS = "\u0e00-\u11ff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W_{_EDGELESS}]"


def find_terms(text: str, terms: Iterable[str], kind: str = NEVER_SHARE) -> list[Cut]:
    """Whole-word matches, whatever the case, accents, width, or spacing between a term's words."""
    patterns = [pattern for term in terms if (pattern := _pattern(term))]
    if not patterns:
        return []
    folded = Folded(text, keep_case=False)
    return [
        folded.unfold(Cut(*match.span(), kind)) for pattern in patterns for match in re.finditer(pattern, folded.text)
    ]


@lru_cache(maxsize=256)
def _pattern(term: str) -> str:
    parts = re.findall(r"[^\s_-]+", Folded(term, keep_case=False).text)
    if not parts:
        return ""
    before = rf"(?<!{_LETTER})" if re.match(_LETTER, parts[0][0]) else ""
    after = rf"(?:'s)?(?!{_LETTER})" if re.match(_LETTER, parts[-1][-1]) else ""
    return before + r"[\s_-]*+".join(map(re.escape, parts)) + after
