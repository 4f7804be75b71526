"""Turns bytes from outside into text that PostgreSQL can store."""

import re
from contextlib import suppress

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def encoding_of(content: bytes) -> str | None:
    """Nothing, if it is not text."""
    # Valid UTF-8 needs no guess, and the detector would take a note that starts with "BMW" for a bitmap.
    with suppress(UnicodeDecodeError):
        if content.decode().count("\0") * 10 <= len(content):  # With more NULs than a stray one, it is UTF-16.
            return "utf-8-sig"
    import chardet

    return chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]


def decode(content: bytes) -> str:
    return content.decode(encoding_of(content) or "utf-8", errors="replace")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)
