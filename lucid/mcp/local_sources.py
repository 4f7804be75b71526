"""Material on the bridge's own computer. It is only ever read, and a fault in one source costs only that source."""

import os
import random
import re
import sqlite3
import time
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from discovery.dreams.fragments import Fragment, fragment
from network.decoding import encoding_of, storable

EACH, LENGTH = 3, 1_000
ROWS, FILES, TRIED_FILES, LARGEST_FILE = 100, 5_000, 20, 2**20
SECONDS = 3
TEXT_COLUMNS = ("content", "text", "transcript", "transcription", "body", "message", "note", "notes")
_AMBIENT_TABLE = re.compile("transcript|note", re.IGNORECASE)
_INDEX_TABLE = re.compile(r"_(data|idx|docsize|config|segments|segdir|stat)$")


class Unusable(Exception):
    pass


@dataclass(frozen=True)
class LocalSources:
    archive_db: Path | None = None
    ambient_db: Path | None = None
    dreambox_dir: Path | None = None

    def gather(self, themes: list[str]) -> tuple[list[Fragment], list[str]]:
        """Shuffled fragments, and warnings."""
        fragments: list[Fragment] = []
        warnings: list[str] = []
        # Transcripts hold what other people said.
        for name, path, source, type, read in (
            ("LUCID_ARCHIVE_DB", self.archive_db, "archive", "message", lambda at: _messages(at, themes)),
            ("LUCID_AMBIENT_DB", self.ambient_db, "ambient", "transcript or note", _transcripts),
            ("LUCID_DREAMBOX_DIR", self.dreambox_dir, "dreambox", "note", lambda at: _notes(at, warnings)),
        ):
            if path is None:
                continue
            try:
                texts = [text for text in map(_tidy, read(path)) if text]
                if not texts:
                    raise Unusable("it holds no text")
            except (Unusable, OSError, sqlite3.Error, UnicodeError) as error:
                warnings.append(f"{name} ({path}) was left out: {error}.")
                continue
            for text in random.sample(texts, min(EACH, len(texts))):
                fragments.append(fragment(source, type, text, length=LENGTH, by_others=source == "ambient"))
        random.shuffle(fragments)
        return fragments, warnings


def _messages(path: Path, themes: list[str]) -> list[str]:
    """Those that touch a theme, or else the latest."""
    with _opened(path) as database:
        with suppress(sqlite3.OperationalError):  # An ordinary table of that name cannot be searched.
            query = "SELECT * FROM messages_fts WHERE messages_fts MATCH ? ORDER BY rowid DESC"
            if found := _texts(database.execute(query, [" OR ".join(map(_quoted, themes))])):
                return found
        return _latest(database, "messages_fts")


def _transcripts(path: Path) -> list[str]:
    with _opened(path) as database:
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")]
        tables = [name for name in names if _AMBIENT_TABLE.search(name) and not _INDEX_TABLE.search(name)]
        if not tables:
            raise Unusable("it has no table with “transcript” or “note” in its name")
        return list(dict.fromkeys(text for table in tables for text in _latest(database, table)))


def _notes(folder: Path, warnings: list[str]) -> list[str]:
    if not folder.is_dir():
        raise Unusable("there is no such folder")
    files = list(islice(_markdown_files(folder), FILES))
    texts = []
    for file in random.sample(files, min(TRIED_FILES, len(files))):
        try:
            texts.append(_read(file, inside=folder))
        except (Unusable, OSError) as error:
            warnings.append(f"{file} was left out: {error}.")
    return texts


def _markdown_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name) for name in names if name.lower().endswith(".md") and not name.startswith("."))


def _read(file: Path, *, inside: Path) -> str:
    if not file.is_file() or not file.resolve().is_relative_to(inside.resolve()):
        raise Unusable("it is not a file in that folder")
    if file.stat().st_size > LARGEST_FILE:
        raise Unusable("it is larger than 1 MiB")
    content = file.read_bytes()
    if (encoding := encoding_of(content)) is None:
        raise Unusable("it is not text")
    return content.decode(encoding, errors="replace")


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    if not path.is_file():
        raise Unusable("there is no such file")
    deadline = time.monotonic() + SECONDS
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=1)) as database:
        database.text_factory = lambda value: value.decode(errors="replace")
        database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        yield database


def _latest(database: sqlite3.Connection, table: str) -> list[str]:
    query = f"SELECT * FROM {_quoted(table)}"
    with suppress(sqlite3.OperationalError):  # Not every table has a rowid.
        return _texts(database.execute(f"{query} ORDER BY rowid DESC"))
    return _texts(database.execute(query))


def _texts(rows: sqlite3.Cursor) -> list[str]:
    """Each row's longest text: among the columns with a telling name, if there are any."""
    named = [index for index, (name, *_) in enumerate(rows.description) if name.lower() in TEXT_COLUMNS]
    cells = ([row[index] for index in named] or row for row in islice(rows, ROWS))
    longest = (max((cell for cell in row if isinstance(cell, str)), key=len, default="") for row in cells)
    return [text[: 2 * LENGTH] for text in longest if text]


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def _tidy(text: str) -> str:
    lines = unicodedata.normalize("NFC", storable(text)).lstrip("\ufeff").splitlines()
    return "\n".join(line.rstrip() for line in lines).strip()
