"""Turns bytes from outside into text that PostgreSQL can store."""

import re
from contextlib import suppress

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def decode(content: bytes) -> str:
    """Valid UTF-8 is taken at its word, and anything else is left to a detector."""
    if b"\0" not in content[:2]:
        with suppress(UnicodeDecodeError):
            return content.decode("utf-8-sig")
    from charset_normalizer import from_bytes

    best = from_bytes(content).best()
    return str(best) if best else content.decode("cp1252", errors="replace")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)
