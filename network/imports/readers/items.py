"""What every reader returns or raises, and how it gets at a file's lines."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from django.conf import settings

from network.decoding import encoding_of

SAMPLE_BYTES = 200_000
MIB = 1024 * 1024


@dataclass(frozen=True)
class Item:
    place: str
    text: str = ""
    title: str = ""
    identity: str = ""  # What stays the same when it is changed: a path, an id or an address.
    is_markdown: bool = False
    skip: str = ""
    detail: str = ""


class Unreadable(Exception):
    pass


class WhichColumn(Unreadable):
    def __init__(self, cause: str, examples: dict[str, str]) -> None:
        names = ", ".join(f"“{name}”" for name in examples)
        super().__init__(f"{cause} The columns are {names}. Name the one with the text in the `column` field.")
        self.examples = examples


def size_in_words(size: int) -> str:
    return f"{size // MIB:,} MiB" if size % MIB == 0 else f"{size:,} bytes"


def lines_of(file: IO[bytes]) -> Iterator[str]:
    """With their ends, all written as a line feed."""
    limit = settings.LUCID_MAX_IMPORTED_NOTE_BYTES
    text = io.TextIOWrapper(file, _encoding(file), errors="replace")
    try:
        for number, line in enumerate(iter(lambda: text.readline(limit + 1), ""), 1):
            if len(line) > limit:
                raise Unreadable(f"Line {number:,} is longer than the limit of {size_in_words(limit)}.")
            yield line
    finally:
        if not file.closed:
            text.detach()


def _encoding(file: IO[bytes]) -> str:
    """A file's first accent may come late, so plain ASCII is passed over."""
    while (sample := file.read(SAMPLE_BYTES) + file.readline(SAMPLE_BYTES)).isascii() and b"\0" not in sample:
        if not sample:
            break
    file.seek(0)
    if encoding := encoding_of(sample):
        return encoding
    raise Unreadable("This is not a text file, whatever its name says. Save or export it as text.")
