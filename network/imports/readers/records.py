"""What rows of a CSV and lines of JSON share: finding the text among their columns."""

import re
from collections.abc import Sequence

from network.imports.markdown import NO
from network.imports.models import Skip
from network.imports.readers.items import Item, WhichColumn

SAMPLE = 200
MAX_COLUMNS = 100
PROSE_WORDS = 4
TEXTS = ("text", "content", "body", "note", "notes", "message", "comment", "description", "observation", "highlight")
TITLES = ("title", "subject", "heading")
LINKS = ("url", "link")
IDS = ("id", "key", "uuid", "guid")
KNOWN = {*TEXTS, *TITLES, *LINKS, *IDS}

Record = dict[str, str]


def column_name(written: str) -> str:
    return " ".join(re.split(r"[\s_]+", written.strip("\ufeff").casefold())).strip()[:100]


def text_column(sample: Sequence[Record], *, wanted: str) -> str:
    """The column that was asked for, or the only one that can be meant. It never guesses between two."""
    names = list(dict.fromkeys(name for record in sample for name in record))[:MAX_COLUMNS]
    values = {name: [record[name] for record in sample if record.get(name)] for name in names}
    filled = [name for name in names if values[name]]
    examples = {name: values[name][0][:80] for name in filled}
    if wanted:
        if column_name(wanted) not in names and filled:
            raise WhichColumn(f"There is no column “{wanted}”.", examples)
        return column_name(wanted)
    if "text" in names or not filled:
        return "text"
    prose = [name for name in filled if _is_prose(values[name])]
    candidates = [name for name in filled if name in TEXTS or (name in prose and name not in TITLES)] or prose
    candidates = candidates or [name for name in filled if name not in IDS]
    if len(candidates) != 1:
        raise WhichColumn("It is not clear which column holds the text.", examples)
    return candidates[0]


def as_item(record: Record, *, column: str, place: str) -> Item:
    def first(names: Sequence[str]) -> str:
        return next((record[name] for name in names if name != column and record.get(name)), "")

    if record.get("share", "").lower() in NO or record.get("sharing", "").lower() == "never":
        return Item(place, identity=first(IDS), skip=Skip.PRIVATE)
    if not (text := record.get(column, "")):
        return Item(place, skip=Skip.EMPTY, detail=f"no text in “{column}”")
    link = "" if first(LINKS) in text else first(LINKS)
    return Item(place, text=f"{text}\n{link}".strip(), title=first(TITLES), identity=first(IDS))


def _is_prose(values: list[str]) -> bool:
    words = sum(any(map(str.isalpha, word)) for value in values for word in value[:500].split())
    return words >= PROSE_WORDS * len(values)
