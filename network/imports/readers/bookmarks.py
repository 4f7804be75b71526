"""The bookmark file that browsers export. It is loose HTML, so no entity is ever defined or fetched."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import chain, islice
from typing import IO

from django.conf import settings

from network.imports.models import Skip
from network.imports.readers.items import Item, Unreadable, lines_of

BLOCK = 64 * 1024


@dataclass
class _Bookmark:
    line: int
    address: str
    tags: str
    title: list[str] = field(default_factory=list)
    description: list[str] = field(default_factory=list)

    def as_item(self) -> Item:
        place = f"Line {self.line:,}"
        if not self.address.lower().startswith(("http://", "https://")):
            return Item(place, skip=Skip.NOT_A_PAGE)
        tags = self.tags and f"Tags: {', '.join(tag.strip() for tag in self.tags.split(','))}"
        parts = (
            " ".join(part.split()) for part in ("".join(self.title), "".join(self.description), tags, self.address)
        )
        return Item(place, text="\n".join(filter(None, dict.fromkeys(parts))), identity=self.address)


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[Item] = []
        self._open: _Bookmark | None = None
        self._words: list[str] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("dt", "dl", "h3", "hr") or (tag == "a" and self._open and self._words is not self._open.description):
            self.finish()
        if tag == "a" and not self._open:
            given = {name: (value or "").strip() for name, value in attrs}
            self._open = _Bookmark(self.getpos()[0], given.get("href", ""), given.get("tags", ""))
            self._words = self._open.title
        elif tag == "dd" and self._open:
            self._words = self._open.description
        elif tag == "br":
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag == "dl":
            self.finish()
        elif tag == "a" and self._open and self._words is self._open.title:
            self._words = None

    def handle_data(self, data: str) -> None:
        if self._words is not None:
            self._words.append(data)

    def finish(self) -> None:
        if self._open:
            self.found.append(self._open.as_item())
        self._open = self._words = None


def read_bookmarks(file: IO[bytes]) -> Iterator[Item]:
    lines = lines_of(file)
    head = list(islice(lines, 30))
    if not any(sign in line.lower() for line in head for sign in ("netscape-bookmark-file", "<dt><a ", "<dt><h3")):
        raise Unreadable("This HTML is not a bookmark export. In your browser, choose “Export bookmarks to HTML”.")
    parser, block = _Parser(), ""
    try:
        for line in chain(head, lines):
            block += line
            if len(block) > BLOCK:
                parser.feed(block)
                if len(parser.rawdata) > settings.LUCID_MAX_IMPORTED_NOTE_BYTES:
                    raise Unreadable(f"A tag or comment on line {parser.getpos()[0]:,} is never closed.")
                yield from parser.found
                parser.found, block = [], ""
        # The parser is not closed: that takes quadratic time on unfinished tags, and a last tag flushes the text.
        parser.feed(f"{block}</dl>")
    except (AssertionError, ValueError):
        raise Unreadable(f"The HTML on line {parser.getpos()[0]:,} is broken.") from None
    if parser.rawdata:
        parser.found.append(Item(f"Line {parser.getpos()[0]:,}", skip=Skip.UNREADABLE, detail="the file is cut short"))
    parser.finish()
    yield from parser.found
