"""Which part of an interest a finding speaks to."""

import re

from agents.brains.local.mentions import Encode
from agents.brains.local.words import key_words
from agents.brains.materials import Vector
from network.passages import split_sentences

MOST_PARTS = 12
_JOIN = re.compile(r";\s+|,\s+(?:and|or|but|plus)(?: also)?\s+|\s+and also\s+")


def nearest_part(interest: str, vector: Vector, encode: Encode) -> str:
    """A sentence or clause of the interest, exactly as written."""
    clauses = [clause for sentence in split_sentences(interest) for clause in _JOIN.split(sentence)]
    parts = [clause for clause in clauses if len(key_words(clause)) > 1][:MOST_PARTS] or [interest.strip()]
    return parts[int((encode(parts) @ vector).argmax())] if len(parts) > 1 else parts[0]
