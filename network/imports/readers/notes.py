"""One Markdown or text file."""

import re
import unicodedata
from pathlib import PurePosixPath
from typing import IO

from django.conf import settings

from network.decoding import encoding_of
from network.imports.markdown import is_marked_private
from network.imports.models import Skip
from network.imports.readers.items import Item, size_in_words

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd")
NOTE_SUFFIXES = (*MARKDOWN_SUFFIXES, ".txt", ".text")
# In a vault the file's name is the note's title, unless it is a date, a number or a stock name.
_NO_TITLE = re.compile(r".*\d{3}.*|\W*(untitled|readme|index|notes?|\w)?[\W\d_]*", re.IGNORECASE)


def read_note(file: IO[bytes], *, path: str) -> Item:
    path = unicodedata.normalize("NFC", path)
    limit = settings.LUCID_MAX_IMPORTED_NOTE_BYTES
    content = file.read(limit + 1)
    if len(content) > limit:
        return Item(path, skip=Skip.TOO_LARGE, detail=f"larger than the limit of {size_in_words(limit)} for one note")
    if not (encoding := encoding_of(content)):
        return Item(path, skip=Skip.UNREADABLE, detail="not text, whatever its name says")
    text = content.decode(encoding, errors="replace").replace("\r\n", "\n").replace("\r", "\n")
    if is_marked_private(text):
        return Item(path, identity=path, skip=Skip.PRIVATE)
    name = PurePosixPath(path)
    is_markdown = name.suffix.lower() in MARKDOWN_SUFFIXES
    title = name.stem if is_markdown and not _NO_TITLE.fullmatch(name.stem) else ""
    return Item(path, text=text, title=title, identity=path, is_markdown=is_markdown)
