"""Reads a world: interests, observations, and which observation helps which interest."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.core.management.base import CommandError

BUNDLED = Path(__file__).parent / "worlds"
GRADE = re.compile(r"\d+(\.\d+)?([eE]\+?\d+)?")  # spreadsheets also write 1 as 1.0 or 1E+00


class WorldError(CommandError):
    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(f"{path}, line {line}: {cause}.")


@dataclass(frozen=True)
class Entry:
    id: str
    text: str
    secrets: tuple[str, ...] = ()
    same_as: str = ""  # the item that this one restates
    place: str = ""  # its file and line


@dataclass(frozen=True)
class World:
    needs: tuple[Entry, ...]
    items: tuple[Entry, ...]
    helpful: frozenset[tuple[str, str]]  # need id, item id


def load_world(name: str) -> World:
    """`name` is a folder or, failing that, a bundled world."""
    bundled = sorted(folder.name for folder in BUNDLED.iterdir() if folder.is_dir())
    folder = Path(name).expanduser()
    if not folder.is_dir():
        if name not in bundled:
            raise CommandError(f"{name} is neither a folder nor a bundled world ({', '.join(bundled)}).")
        folder = BUNDLED / name
    return read_world(folder)


def read_world(folder: Path) -> World:
    needs, items = _read_entries(folder / "needs.jsonl"), _read_entries(folder / "items.jsonl")
    return World(tuple(needs.values()), tuple(items.values()), _read_labels(folder / "qrels.tsv", needs, items))


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        data = path.read_bytes()
        text = data.decode(json.detect_encoding(data))
    except OSError as error:
        raise CommandError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        raise WorldError(path, data.count(b"\n", 0, error.start) + 1, "not UTF-8; save the file as UTF-8") from None
    # Not `splitlines`, which would also break at the Unicode separators that a JSON string may hold.
    return ((number, line.strip()) for number, line in enumerate(io.StringIO(text, newline=None), 1) if line.strip())


def _read_entries(path: Path) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for number, line in _lines(path):
        try:
            entry = _parse_entry(json.loads(line), f"{path}, line {number}")
        except json.JSONDecodeError as error:
            raise WorldError(
                path, number, f"{error.msg} at column {error.colno}; write one JSON object a line"
            ) from None
        except ValueError as error:
            raise WorldError(path, number, str(error)) from None
        if entry.id in entries:
            raise WorldError(path, number, f"the id {entry.id!r} is used twice")
        entries[entry.id] = entry
    if not entries:
        raise CommandError(f"{path} is empty; write one JSON object a line, each with an id and a text.")
    for entry in entries.values():
        if entry.same_as and entry.same_as not in entries:
            raise CommandError(f"{entry.place}: same_as is {entry.same_as!r}, which is no id in this file.")
    return entries


def _parse_entry(row: object, place: str) -> Entry:
    if not isinstance(row, dict):
        raise ValueError("not a JSON object; write one a line, with no list around them")
    name, text, same_as = row.get("id"), row.get("text"), row.get("same_as")
    secrets = row.get("secrets") or []
    if type(name) not in (str, int) or not str(name).strip():
        raise ValueError('"id" must be a string or a whole number')
    if not isinstance(text, str) or not text.strip():
        raise ValueError('"text" must be a string that is not blank')
    if not isinstance(secrets, list) or not all(isinstance(secret, str) and secret.strip() for secret in secrets):
        raise ValueError('"secrets" must be a list of strings that are not blank')
    return Entry(str(name).strip(), text, tuple(secrets), "" if same_as is None else str(same_as).strip(), place)


def _read_labels(path: Path, needs: dict[str, Entry], items: dict[str, Entry]) -> frozenset[tuple[str, str]]:
    labels: dict[tuple[str, str], bool] = {}
    for position, (number, line) in enumerate(_lines(path)):
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter="\t", skipinitialspace=True))]
        if len(cells) != 3:
            raise WorldError(path, number, f"expected need, item and grade between tabs, found {len(cells)} column(s)")
        need, item, grade = cells
        if position == 0 and need not in needs and item not in items and not GRADE.fullmatch(grade):
            continue  # a header row
        if need not in needs:
            raise WorldError(path, number, f"{need!r} is no id in needs.jsonl")
        if item not in items:
            raise WorldError(path, number, f"{item!r} is no id in items.jsonl")
        if not GRADE.fullmatch(grade):
            raise WorldError(path, number, f"the grade is {grade!r}; write 1 if the item helps and 0 if not")
        helps = float(grade) > 0
        if labels.setdefault((need, item), helps) != helps:
            raise WorldError(path, number, f"{need} and {item} were graded the other way on an earlier line")
    if not labels:
        raise CommandError(f"{path} grades nothing; write a need, an item and a grade on each line.")
    return frozenset(pair for pair, helps in labels.items() if helps)
