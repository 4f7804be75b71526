"""Each reader turns one kind of file into a stream of items, and touches no database."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import IO

from network.imports.readers import archives, bookmarks, json_lines, tables
from network.imports.readers.items import Item, Unreadable
from network.imports.readers.notes import NOTE_SUFFIXES, read_note

KINDS = "Markdown, text, a zip of those, CSV, JSON Lines or a browser’s bookmark export (HTML)"


def read_file(file: IO[bytes], *, name: str, column: str = "") -> Iterator[Item]:
    """Raises Unreadable where the file as a whole is at fault. A bad part of it is an item with `skip` set."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".zip":
        return archives.read_zip(file)
    if suffix in (".csv", ".tsv"):
        return tables.read_csv(file, column=column)
    if suffix in (".jsonl", ".ndjson", ".json"):
        return json_lines.read_json_lines(file, column=column)
    if suffix in (".html", ".htm"):
        return bookmarks.read_bookmarks(file)
    if suffix in NOTE_SUFFIXES or not suffix:
        return iter([read_note(file, path=name)])
    raise Unreadable(f"Lucid cannot import {suffix} files. It reads {KINDS}.")
