"""A zip of notes. Nothing is unpacked to disk, and its limits are checked before anything is unpacked at all."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import IO

from django.conf import settings

from network.imports.models import Skip
from network.imports.readers.items import MIB, Item, Unreadable, size_in_words
from network.imports.readers.notes import NOTE_SUFFIXES, read_note

MAX_DEPTH = 32
DIRECTORY_RECORD = b"PK\x01\x02"
ENCRYPTED, UTF8_NAME = 0x1, 0x800
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError, OverflowError)


def read_zip(file: IO[bytes]) -> Iterator[Item]:
    # Counted in the raw bytes, because opening the zip would already hold every entry in memory.
    entries = sum(block.count(DIRECTORY_RECORD) for block in iter(lambda: file.read(MIB), b""))
    if entries > settings.LUCID_MAX_IMPORT_ENTRIES:
        raise Unreadable(f"This zip has {entries:,} entries; the limit is {settings.LUCID_MAX_IMPORT_ENTRIES:,}.")
    try:
        archive = zipfile.ZipFile(file)
    except DAMAGE:
        raise Unreadable("This is not a zip, or it was cut short.") from None
    with archive:
        files = [entry for entry in archive.infolist() if entry.filename and not entry.is_dir()]
        limit = settings.LUCID_MAX_UNPACKED_BYTES
        if sum(entry.file_size for entry in files if not _left_out(entry)) > limit:
            raise Unreadable(f"The notes in this zip unpack to more than the limit of {size_in_words(limit)}.")
        for entry in files:
            yield _left_out(entry) or _read(archive, entry)


def _left_out(entry: zipfile.ZipInfo) -> Item | None:
    path = _path(entry)
    place = str(path)
    if any((part.startswith(".") and part != "..") or part == "__MACOSX" for part in path.parts):
        return Item(place, skip=Skip.HIDDEN)
    if path.suffix.lower() == ".zip":
        return Item(place, skip=Skip.ATTACHMENT, detail="a zip inside a zip is not opened")
    if path.suffix.lower() not in NOTE_SUFFIXES or path.name.endswith(".excalidraw.md"):
        return Item(place, skip=Skip.ATTACHMENT)
    if len(path.parts) > MAX_DEPTH:
        return Item(place, skip=Skip.UNREADABLE, detail=f"nested deeper than the limit of {MAX_DEPTH} folders")
    if entry.flag_bits & ENCRYPTED:
        return Item(place, skip=Skip.UNREADABLE, detail="protected by a password")
    # Python unpacks the other methods without a bound on memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return Item(place, skip=Skip.UNREADABLE, detail="packed by an unusual method; zip it again with Deflate")
    return None


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Item:
    path = str(_path(entry))
    try:
        with archive.open(entry) as file:
            return read_note(file, path=path)
    except DAMAGE:
        return Item(path, skip=Skip.UNREADABLE, detail="damaged inside the zip")


def _path(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    if not entry.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/"))
