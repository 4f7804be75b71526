"""Reads e-mail addresses as people paste them: from a mail's To line, a spreadsheet or a chat."""

import re
import unicodedata
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from network.refusals import Invalid
from network.texts import MAX_NAME, clean_text

LONGEST_ADDRESS = 254
LONGEST_LIST = 50_000
_WORD = re.compile(r"""[^\s,;:<>()\[\]"“”|]+""")
_AROUND_A_NAME = " \t,;:<>()[]\"'“”‘’|-–•*."


@dataclass(frozen=True)
class Invitee:
    email: str
    name: str = ""


def clean_address(value: object) -> str:
    invitees = read_invitees(value)
    if len(invitees) != 1:
        raise Invalid("Give one e-mail address, such as ada@example.org.", field="email")
    return invitees[0].email


def read_invitees(pasted: object) -> list[Invitee]:
    """Each address once. A line that cannot be read refuses the whole list, so that nobody is silently left out."""
    text = unicodedata.normalize("NFKC", clean_text(pasted, field="email", limit=LONGEST_LIST))
    # Contact lists wrap names and addresses in invisible direction marks.
    text = "".join(character for character in text if unicodedata.category(character) != "Cf")
    lines = [line for line in text.splitlines() if line.strip(_AROUND_A_NAME)]
    if len(lines) > 1 and "@" not in lines[0] and re.search(r"mail|address", lines[0], re.IGNORECASE):
        del lines[0]  # A spreadsheet's heading.
    invitees: dict[str, Invitee] = {}
    for line in lines:
        for invitee in _read_line(line):
            if invitee.email not in invitees or not invitees[invitee.email].name:
                invitees[invitee.email] = invitee
    return list(invitees.values())


def _read_line(line: str) -> list[Invitee]:
    line = re.sub("mailto:", "", line, flags=re.IGNORECASE)
    found = [word for word in _WORD.finditer(line) if "@" in word[0]]
    if not found:
        raise Invalid(f"“{line.strip()[:80]}” has no e-mail address in it.", field="email")
    starts = [0, *(word.end() for word in found)]
    names = [_name(line[start : word.start()]) for start, word in zip(starts, found, strict=False)]
    if len(found) == 1 and not names[0]:
        names = [_name(line[found[0].end() :])]
    return [Invitee(_address(word[0]), name) for word, name in zip(found, names, strict=True)]


def _address(word: str) -> str:
    address = word.strip("'‘’.•*").lower()
    try:
        validate_email(address[: LONGEST_ADDRESS + 1])
    except ValidationError:
        pass
    else:
        if len(address) <= LONGEST_ADDRESS:
            return address
    raise Invalid(f"“{word[:80]}” is not an e-mail address.", field="email")


def _name(words: str) -> str:
    words = re.sub(r"^\W*(\d+[.)]|(to|cc|bcc):|and\s)", "", words, flags=re.IGNORECASE)
    return " ".join(words.replace('"', " ").strip(_AROUND_A_NAME).split())[:MAX_NAME]
