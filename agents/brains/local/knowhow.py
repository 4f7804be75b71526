"""Knowhow for the local brain: which remarks become it, and what its page says that the brain makes of a piece."""

from agents.brains.local.generality import unframe
from agents.brains.local.guidance import Lift, read_guidance
from agents.brains.local.learning import RULES, read_piece
from agents.brains.local.note import Label, Line
from agents.brains.materials import Lesson, Reflect
from network.encoder import encode
from network.passages import split_sentences


def lessons_in(material: Reflect) -> list[Lesson]:
    """Sentences that are cued as general and hold a rule that it can follow, exactly as the user wrote them."""
    lessons = []
    for sentence in (sentence for remark in material.remarks for sentence in split_sentences(remark.text)):
        framed, changes = unframe(" ".join(sentence.replace("’", "'").split())), list(read_guidance(sentence))
        lesson = Lesson.about(material.interest if framed.scope is None else framed.scope, sentence)
        rules = any(isinstance(change, Line) and change.label in RULES for change in changes)
        lifts = any(isinstance(change, Lift) and change.subject for change in changes)
        known = any(piece.description.casefold() == lesson.description.casefold() for piece in material.knowhow)
        if framed.is_general and (rules or (lifts and known)):
            lessons.append(lesson)
    return lessons


def explain(body: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The rules that it follows, and what it cannot act on."""
    lines = read_piece(body, encode)
    followed = tuple(f"{line.label}: {line.text}" for line in lines if line.label in RULES)
    others = (line for line in lines if line.label not in RULES)
    return followed, tuple(line.text if line.label == Label.COULD_NOT else f"“{line.text}”" for line in others)
