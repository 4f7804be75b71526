"""JSON Lines: an object or a string on each line. A small file that is one JSON list or object is read too."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import IO

from django.conf import settings

from network.imports.models import Skip
from network.imports.readers.items import Item, Unreadable, lines_of, size_in_words
from network.imports.readers.records import IDS, SAMPLE, Record, as_item, column_name, text_column


def read_json_lines(file: IO[bytes], *, column: str) -> Iterator[Item]:
    values = (value if isinstance(value, Item) else _record(*value) for value in _values(file))
    sample = list(islice(values, SAMPLE))
    column = text_column([one[1] for one in sample if not isinstance(one, Item)], wanted=column)
    for one in chain(sample, values):
        yield one if isinstance(one, Item) else as_item(one[1], column=column, place=one[0])


def _values(file: IO[bytes]) -> Iterator[tuple[str, object] | Item]:
    limit = settings.LUCID_MAX_IMPORTED_NOTE_BYTES
    is_small = len(file.read(limit + 1)) <= limit
    file.seek(0)
    if is_small:
        with suppress(ValueError, RecursionError):
            whole = json.loads("".join(lines_of(file)), strict=False)
            listed = whole if isinstance(whole, list) else [whole]
            yield from ((f"Item {number:,}", value) for number, value in enumerate(listed, 1))
            return
        file.seek(0)
    for number, line in enumerate(lines_of(file), 1):
        if number == 1 and line.strip() in ("[", "{"):
            raise Unreadable(
                f"This is one JSON document, broken or over {size_in_words(limit)}. Save it as JSON Lines."
            )
        line = line.strip().strip("\ufeff\x1a").removesuffix(",")
        if line and not line.startswith(("#", "//", "```")):
            yield _parse(f"Line {number:,}", line)


def _parse(place: str, line: str) -> tuple[str, object] | Item:
    try:
        return place, json.loads(line, strict=False)
    except ValueError as error:
        return Item(place, skip=Skip.UNREADABLE, detail=f"not valid JSON ({getattr(error, 'msg', 'a huge number')})")
    except RecursionError:
        return Item(place, skip=Skip.UNREADABLE, detail="nested too deeply")


def _record(place: str, value: object) -> tuple[str, Record] | Item:
    if isinstance(value, str):
        return Item(place, text=value)
    if not isinstance(value, dict):
        return Item(place, skip=Skip.UNREADABLE, detail="neither an object nor text")
    record = {column_name(name): one for name, one in value.items() if isinstance(one, str | int | float)}
    # A number is no note, though it may be an id, and false may be the value of `share`.
    kept = {name: one for name, one in record.items() if isinstance(one, str) or name in (*IDS, "share")}
    return place, {name: str(one).strip() for name, one in kept.items()}
