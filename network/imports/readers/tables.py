"""CSV, as spreadsheets and people save it."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from django.conf import settings

from network.imports.models import Skip
from network.imports.readers.items import MIB, Item, Unreadable, lines_of
from network.imports.readers.records import KNOWN, SAMPLE, TEXTS, Record, as_item, column_name, text_column

DELIMITERS = ",;\t|"
TITLE_ROWS = 10
MAX_HEADING = 40
MAX_READ_AGAIN = 50 * MIB
LINE_COST = 100  # Roughly the bytes that holding a line takes, besides its text.
# A file that is one unquoted column is read with a delimiter that no text has.
NO_DELIMITER = "\x1f"
_FENCE = re.compile(r"```\w*\s*")  # Left around a table that was copied from a chat.

# The line that a row starts on, and its cells, or nothing if its quotation marks do not pair up.
Row = tuple[int, list[str] | None]


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header_line: int
    names: list[str]


def read_csv(file: IO[bytes], *, column: str) -> Iterator[Item]:
    csv.field_size_limit(max(csv.field_size_limit(), settings.LUCID_MAX_IMPORTED_NOTE_BYTES))
    lines = lines_of(file)
    head: list[str] = []
    for line in islice(lines, SAMPLE * 5):
        head.append(line)
        if sum(map(len, head)) > MIB:
            break
    layout = _layout(head)
    sample = [
        _record(layout, cells) for _, cells in _body(head, layout) if cells and not any(cells[len(layout.names) :])
    ]
    column = text_column(sample, wanted=column)
    for number, cells in _body(chain(head, lines), layout):
        place = f"Line {number:,}"
        if cells is None:
            yield Item(place, skip=Skip.UNREADABLE, detail="a quotation mark is out of place or never closed")
        elif any(cells[len(layout.names) :]):
            detail = f"more cells than there are columns; put quotation marks around text with “{layout.delimiter}”"
            yield Item(place, skip=Skip.UNREADABLE, detail=detail)
        else:
            yield as_item(_record(layout, cells), column=column, place=place)


def _record(layout: Layout, cells: list[str]) -> Record:
    return dict(zip(layout.names, cells, strict=False))


def _body(lines: Iterable[str], layout: Layout) -> Iterator[Row]:
    for number, cells in _rows(lines, layout.delimiter):
        # Files that were joined repeat their header.
        if number > layout.header_line and (cells is None or _names([cell[:100] for cell in cells]) != layout.names):
            yield number, cells


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """Leaves out empty rows. After a broken one it goes on at the next line, so an open quote swallows nothing."""
    source = enumerate(lines, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def take() -> Iterator[str]:
        room = settings.LUCID_MAX_IMPORTED_NOTE_BYTES
        while room > 0 and (line := again.popleft() if again else next(source, None)):
            taken.append(line)
            room -= len(line[1]) + LINE_COST
            yield line[1].rstrip(" \n") + "\n"

    read_again = 0
    while True:
        taken.clear()
        try:
            cells = next(csv.reader(take(), delimiter=delimiter, strict=True, skipinitialspace=True), None)
        except csv.Error:
            read_again += sum(len(line) + LINE_COST for _, line in taken[1:])
            if read_again > MAX_READ_AGAIN:
                raise Unreadable(f"Too many quotation marks are never closed, as on line {taken[0][0]:,}.") from None
            again.extendleft(reversed(taken[1:]))
            yield taken[0][0], None
            continue
        if cells is None:
            return
        if any(cells := [cell.strip().strip("\x1a") for cell in cells]) and not _FENCE.fullmatch(taken[0][1]):
            yield taken[0][0], cells


def _layout(head: list[str]) -> Layout:
    """The header is the row that looks most like one, with whichever delimiter. Rows above it are titles."""
    tables = {mark: [(n, cells) for n, cells in _rows(head, mark) if cells] for mark in [*DELIMITERS, NO_DELIMITER]}
    headers = [
        (rank, Layout(mark, number, _names(cells)))
        for mark, rows in tables.items()
        for place, (number, cells) in enumerate(rows[:TITLE_ROWS])
        if (rank := _rank(mark, number, cells, [cells for _, cells in rows[place + 1 :]]))
    ]
    if headers:
        return max(headers, key=lambda header: header[0])[1]
    for mark in DELIMITERS:
        widths = {len(cells) for _, cells in tables[mark]}
        if len(tables[mark]) > 1 and len(widths) == 1 and min(widths) > 1:
            return Layout(mark, 0, _names([""] * min(widths)))
    return Layout(NO_DELIMITER, 0, ["text"])


def _rank(delimiter: str, number: int, cells: list[str], below: list[list[str]]) -> tuple[int, ...] | None:
    known = sum(column_name(cell) in KNOWN for cell in cells)
    if delimiter == NO_DELIMITER:
        return (0, cells[0].lower() == "text", -number) if column_name(cells[0]) in TEXTS else None
    filled = [cell for cell in cells if cell]
    alike = sum(len(row) == len(cells) for row in below) * 3 >= len(below) * 2 > 0
    if len(cells) < 2 or not (known or (alike and len(filled) > 1)):
        return None
    if all(len(cell) <= MAX_HEADING and cell[-1] not in ".!" and any(map(str.isalpha, cell)) for cell in filled):
        return 1, bool(known) and len(filled) > 1, len(filled), -number
    return (1, True, len(filled), -number) if known > 1 or "text" in map(column_name, cells) else None


def _names(cells: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(cells, 1):
        name = column_name(cell)
        names[f"{name or 'column'} {place}" if not name or name in names else name] = None
    return list(names)
