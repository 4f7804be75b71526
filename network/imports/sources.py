"""Which earlier file an import is a new version of, if any. Only such a file's notes can be replaced by it."""

import re
from collections import Counter

from django.db.models.functions import Left

from network.imports.models import Import, Note, Skip

SAMPLE = 200
# Fewer notes than this may well all have been rewritten.
ENOUGH_TO_TELL = 3
SHARED_WORDS = 0.5
FEW = 0.25
OPENING = 2000


def find_source(batch: Import) -> str:
    return _mostly_unchanged(batch) or (str(batch.pk) if _shares_only_its_name(batch) else batch.source)


def _mostly_unchanged(batch: Import) -> str:
    """Under any name, a file is a version of an earlier one if half of its first notes are there, unchanged.

    One is not enough: unrelated vaults share stock notes.
    """
    sample = set(batch.entries.exclude(digest="").order_by("position").values_list("identity", "digest")[:SAMPLE])
    notes = Note.objects.filter(digest__in=[content for _, content in sample]).exclude(pending=Note.Pending.ERASE)
    known = notes.values_list("identity", "digest", "batch__source").distinct()
    unchanged = Counter(source for identity, content, source in known if (identity, content) in sample)
    return next((source for source, count in unchanged.most_common(1) if 2 * count >= len(sample)), "")


def _shares_only_its_name(batch: Import) -> bool:
    """Many programs export `notes.csv` with rows numbered from 1. Then few rows resemble their old selves."""
    earlier = Note.objects.filter(batch__source=batch.source).exclude(pending=Note.Pending.ERASE).exclude(identity="")
    replacing = batch.entries.filter(identity__in=earlier.values("identity"))
    if replacing.filter(skip=Skip.PRIVATE).exists():
        return False
    sample = replacing.filter(skip="").order_by("position").values_list("identity", Left("text", OPENING))[:SAMPLE]
    new = dict(sample)
    old = earlier.filter(identity__in=new).values_list("identity", Left("input__text", OPENING))
    alike = {identity for identity, text in old if _resemble(new[identity], text)}
    return len(new) >= ENOUGH_TO_TELL and len(alike) < FEW * len(new)


def _resemble(one: str, other: str) -> bool:
    first, second = (set(re.findall(r"\w+", text.casefold())) for text in (one, other))
    return len(first & second) >= SHARED_WORDS * min(len(first), len(second))
