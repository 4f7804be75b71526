"""The working note: plain lines that a person can read, and the only thing that the local brain learns."""

from dataclasses import dataclass
from enum import StrEnum

from django.conf import settings

LONGEST_LINE = 200


class Label(StrEnum):
    LOOKING_FOR = "Looking for"
    ALSO = "Also looking for"
    ONLY = "Only"
    NOT = "Not"
    AT_MOST = "At most"
    AT_LEAST = "At least"
    NOT_BEFORE = "Not before"
    NOT_AFTER = "Not after"
    MUST_STATE = "Must state"
    ALLOWS = "Allows here"
    PREFERS = "Prefers"
    MORE_LIKE = "More like"
    LESS_LIKE = "Less like"
    ALREADY_KNEW = "Already knew"
    COULD_NOT = "Could not act on"


@dataclass(frozen=True)
class Line:
    label: Label
    text: str


_FULL = Line(Label.COULD_NOT, "the oldest guidance, which no longer fits in this note")
_EXPENDABLE = (Label.COULD_NOT, Label.ALREADY_KNEW, Label.MORE_LIKE, Label.LESS_LIKE)


def read_note(note: str) -> list[Line]:
    """Oldest first. A line without a label, such as another brain wrote, is one that cannot be acted on."""
    lines = []
    for row in filter(str.strip, note.splitlines()):
        label, _, text = row.partition(": ")
        lines.append(Line(Label(label), text) if label in list(Label) else Line(Label.COULD_NOT, row))
    return lines


def write_note(lines: list[Line]) -> str:
    """Within LUCID_MAX_NOTE. Rules are the last to go, and the note says when one has."""
    kept = list(dict.fromkeys(Line(line.label, shorten(line.text)) for line in lines))
    while len(note := _render(kept)) > settings.LUCID_MAX_NOTE:
        older = [line for line in kept[:-1] if line.label != Label.LOOKING_FOR and line != _FULL]
        if not older:
            return note[: settings.LUCID_MAX_NOTE]
        victim = next((line for line in older if line.label in _EXPENDABLE), older[0])
        kept.remove(victim)
        if victim.label not in _EXPENDABLE and _FULL not in kept:
            kept.insert(1, _FULL)
    return note


def shorten(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_LINE else text[: LONGEST_LINE - 1].rsplit(" ", 1)[0] + "…"


def _render(lines: list[Line]) -> str:
    return "\n".join(f"{line.label}: {line.text}" for line in lines)
