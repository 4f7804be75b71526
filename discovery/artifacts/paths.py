"""Paths that are safe in a zip file, in a git tree, and on the disk of any common system."""

import re
import unicodedata
from pathlib import PurePosixPath

from network.refusals import Invalid
from network.texts import clean_text

MAX_PATH = 400
MAX_NAME_BYTES = 200
MAX_DEPTH = 10
# Lucid puts files in these, so no file may take their place.
OWN_FOLDERS = ("briefs", "imports", "shadow")

_FORBIDDEN = re.compile(r'[\\/:*?"<>|]')
# Git's own files, and the short names by which Windows also knows them.
_GITS = re.compile(r"\.git|(g\w{0,5})?~\d")
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\.|$)")


def clean_path(value: object) -> str:
    path = unicodedata.normalize("NFC", clean_text(value, field="path", limit=MAX_PATH))
    names = path.split("/")
    if len(names) > MAX_DEPTH:
        raise Invalid(f"Folders can be {MAX_DEPTH - 1} deep at most.", field="path")
    for name in names:
        if fault := _fault(name):
            raise Invalid(fault, field="path")
    if fold(path) in OWN_FOLDERS:
        raise Invalid(f"“{path}” is the name of one of Lucid’s folders.", field="path")
    return path


def fold(path: str) -> str:
    return unicodedata.normalize("NFC", path.casefold())


def safe_name(name: str) -> str:
    """The nearest acceptable name to one that a file came with."""
    name = unicodedata.normalize("NFC", re.split(r"[\\/]", name)[-1])
    name = "".join("_" if _is_forbidden(character) else character for character in name).strip().rstrip(". ")
    if len(name.encode()) > MAX_NAME_BYTES - 20:
        name = name.encode()[:120].decode(errors="ignore").rstrip(". ") + PurePosixPath(name).suffix[:12].rstrip()
    blank = all(unicodedata.category(character)[0] in "CZ" for character in name)
    return f"_{name}" if blank or _fault(name) or fold(name) in OWN_FOLDERS else name


def numbered(path: str, number: int) -> str:
    plain = PurePosixPath(path)
    return path if number == 1 else str(plain.with_stem(f"{plain.stem}-{number}"))


def _fault(name: str) -> str:
    plain = unicodedata.normalize("NFKC", name).casefold()
    if plain in ("", ".", ".."):
        return "Write a path such as notes/garden.md, with no empty, “.” or “..” part."
    if any(map(_is_forbidden, name)):
        return 'A name cannot contain \\ : * ? " < > | or an invisible character.'
    if name != name.strip() or name.endswith("."):
        return "A name cannot start or end with a space, or end with a full stop."
    if len(name.encode()) > MAX_NAME_BYTES:
        return f"A name can be {MAX_NAME_BYTES} bytes long at most."
    if _GITS.match(plain) or _DEVICES.match(plain):
        return f"Git or Windows keeps the name “{name}” for itself. Choose another."
    return ""


def _is_forbidden(character: str) -> bool:
    return bool(_FORBIDDEN.match(character)) or unicodedata.category(character) in ("Cc", "Cf", "Co", "Cs", "Zl", "Zp")
