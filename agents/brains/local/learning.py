"""Turns guidance and feedback into the next working note. Where two remarks disagree, the newer wins."""

import re
from collections.abc import Sequence

from agents.brains.local import details, facts, limits, times
from agents.brains.local.guidance import Lift, TakeBack, TooMuch, alternatives, read_guidance
from agents.brains.local.mentions import Encode, same_subject
from agents.brains.local.note import Label, Line, read_note, shorten, write_note
from agents.brains.local.times import is_time
from agents.brains.local.words import names, negated_terms, terms
from agents.brains.materials import Lesson, Reflect, Remark

AKIN = 0.35
BRIEF_INTEREST = 4  # terms; a longer one may mention a thing without asking for it
# What knowhow can hold. It cannot widen a request, because no step that sends is shown it.
RULES = (Label.ONLY, Label.NOT, *limits.LIMITS, Label.MUST_STATE, Label.PREFERS)
_MARK_UP = re.compile(r"^ *#.*|^ *(?:[-*+>]|\d+[.)]) +|[*`]|\b_|_\b", re.MULTILINE)
_LOOKING_FOR = re.compile(r"^(?:(?:i|we)(?: am| are|['’]m|['’]re) )?looking for +(?=\S)", re.IGNORECASE)
_VERDICTS = {"useful": Label.MORE_LIKE, "not-useful": Label.LESS_LIKE, "already-knew": Label.ALREADY_KNEW}
_SUBJECT_RULES = (Label.ONLY, Label.NOT, Label.PREFERS, Label.ALSO)
_MEASURE_WORDS = {
    "money": terms("price budget cost money expensive spending pay salary rent"),
    "distance": terms("distance far further travel location"),
    "duration": terms("time duration long longer length"),
    "length": terms("size width height"),
    "clock": terms("time"),
}
_UNIT_NAMES = {"money": "in price", "distance": "km", "duration": "minutes"}


def next_note(material: Reflect, encode: Encode) -> str:
    lines = [line for line in read_note(material.note) if line.label != Label.LOOKING_FOR]
    note = _Draft(lines, encode, _standing(material.knowhow, encode))
    for remark in material.remarks:
        note.take(remark)
    lines = [_unless_silencing(line, material.interest) for line in note.lines]
    return write_note([Line(Label.LOOKING_FOR, _LOOKING_FOR.sub("", material.interest)), *lines])


def _unless_silencing(line: Line, interest: str) -> Line:
    """From "pineapple on pizza is a crime", `Not: pizza` would leave nothing of an interest in pizza toppings."""
    single = len(terms(interest)) <= BRIEF_INTEREST and len(alternatives(interest)) == 1
    if line.label == Label.NOT and single and terms(line.text) <= terms(interest) - negated_terms(interest):
        return Line(Label.COULD_NOT, f"ruling out “{line.text}”, which is what this interest asks for")
    return line


def read_piece(body: str, encode: Encode) -> list[Line]:
    """Each paragraph of a piece of knowhow is read as a remark, so a later one wins."""
    draft = _Draft([], encode)
    for paragraph in re.split(r"\n\s*\n", _MARK_UP.sub("", body)):
        draft.take(Remark("; ".join(line.strip().rstrip(".") for line in paragraph.splitlines() if line.strip())))
    return list(dict.fromkeys(draft.lines))


def with_knowhow(note: str, knowhow: Sequence[Lesson], encode: Encode) -> str:
    """The note, and the standing rules that it does not overrule. This is for one review, and is never stored."""
    draft, own = _Draft(_standing(knowhow, encode), encode), read_note(note)
    for line in own if draft.lines else ():
        draft.overrule(line)
    return "\n".join([*(f"{line.label}: {line.text}" for line in draft.lines if line.label in RULES), note])


def _standing(knowhow: Sequence[Lesson], encode: Encode) -> list[Line]:
    return [line for piece in knowhow for line in read_piece(piece.body, encode) if line.label in RULES]


class _Draft:
    def __init__(self, lines: list[Line], encode: Encode, standing: Sequence[Line] = ()) -> None:
        self.lines = lines
        self._standing = list(standing)
        self._encode = encode

    def take(self, remark: Remark) -> None:
        before = list(self.lines)
        for change in read_guidance(remark.text):
            if isinstance(change, Lift):
                self._lift(change.subject)
            elif isinstance(change, TakeBack):
                self.lines = self.lines[:-1]
            elif isinstance(change, TooMuch):
                self._add(_limit_below(remark.finding, change), before)
            else:
                self._add(change, before)
        if remark.finding and remark.verdict in _VERDICTS:
            verdict = Line(_VERDICTS[remark.verdict], shorten(remark.finding))
            self.lines = [line for line in self.lines if line.text != verdict.text]
            # Once the words have said what was wrong, other findings like this one may well be right.
            explained = any(line not in before and line.label != Label.COULD_NOT for line in self.lines)
            if not (explained and verdict.label == Label.LESS_LIKE):
                self.lines.append(verdict)

    def overrule(self, line: Line) -> None:
        """Take out what this newer line contradicts, without adding it."""
        if line.label == Label.ALLOWS:
            self._lift(line.text)
        else:
            self._add(line, self.lines)
            self.lines.pop()

    def _add(self, new: Line, earlier: list[Line]) -> None:
        if new.label in limits.LIMITS:
            self.lines = [old for old in self.lines if not _replaces(new, old)]
        elif new.label == Label.NOT:
            self._withdraw(new.text, (Label.ONLY, Label.PREFERS, Label.ALSO))
        elif new.label in _SUBJECT_RULES:
            self._withdraw(new.text, (Label.NOT,))
            if new.label == Label.ONLY:
                rivals = [old for old in earlier if old.label == Label.ONLY and self._akin(old.text, new.text)]
                self.lines = [old for old in self.lines if old not in rivals]
            elif new.label == Label.ALSO:
                self._widen(new.text)
        self.lines.append(new)

    def _lift(self, subject: str) -> None:
        before = self.lines
        if not subject:
            self.lines = []
            return
        self.lines = [line for line in self.lines if not _lifts_whole(subject, line)]
        self._withdraw(subject, (Label.NOT,))
        if self.lines == before or any(line.label == Label.ONLY and self._near(line.text, subject) for line in before):
            self._widen(subject)
        if self._lifts_standing(subject):
            self.lines = [*self.lines, Line(Label.ALLOWS, subject)]
        if self.lines == before:
            self.lines.append(Line(Label.COULD_NOT, f"allowing “{subject}”, as no line here ruled it out"))

    def _lifts_standing(self, subject: str) -> bool:
        if not self._standing:
            return False
        trial = _Draft(list(self._standing), self._encode)
        trial._lift(subject)
        return any(line not in trial.lines for line in self._standing)

    def _withdraw(self, subject: str, labels: tuple[Label, ...]) -> None:
        """Take the subject out of the lines with these labels, unless it is only a narrower case of theirs."""
        lines = []
        for line in self.lines:
            if line.label in labels:
                options = alternatives(line.text)
                kept = [option for option in options if not any(_covers(one, option) for one in alternatives(subject))]
                lines += [line] if kept == options else [Line(line.label, " or ".join(kept))] if kept else []
            else:
                lines.append(line)
        self.lines = lines

    def _widen(self, subject: str) -> None:
        """After "only rye", "spelt is fine too" means rye or spelt."""
        self.lines = [
            Line(Label.ONLY, f"{line.text} or {subject}")
            if line.label == Label.ONLY and not same_subject(line.text, subject) and self._akin(line.text, subject)
            else line
            for line in self.lines
        ]

    def _akin(self, first: str, second: str) -> bool:
        """Whether two subjects answer the same question: two grains, two towns, two days."""
        if is_time(first) or is_time(second):
            return any(read(first) and read(second) for read in times.READERS)
        if bool(names(f"only {first}")) != bool(names(f"only {second}")):
            return same_subject(first, second)
        # Two bare words are taken for rivals, since demanding both would silence the interest.
        return len(terms(first)) == len(terms(second)) == 1 or self._near(first, second)

    def _near(self, first: str, second: str) -> bool:
        one, other = self._encode([first, second])
        return float(one @ other) >= AKIN


def _covers(subject: str, option: str) -> bool:
    if is_time(subject) and is_time(option):
        return all(read(option) <= read(subject) for read in times.READERS)
    return same_subject(subject, option) and not terms(option) < terms(subject)


def _lifts_whole(subject: str, line: Line) -> bool:
    about = terms(subject)
    if measure := limits.measure_of(line):
        return bool(about & (_MEASURE_WORDS.get(measure, set()) | terms(measure)))
    if line.label == Label.MUST_STATE:
        return bool(details.kinds_named(subject) & details.kinds_named(line.text))
    if line.label not in (Label.ONLY, Label.NOT):
        return False
    if line.label == Label.ONLY and about == terms(line.text):  # "it needn't be organic"
        return True
    return (about <= terms("day time") and is_time(line.text)) or (
        bool(about & _MEASURE_WORDS["money"]) and terms(line.text) == {"free"}
    )


def _replaces(new: Line, old: Line) -> bool:
    """A limit replaces its like, and an opposite one that would leave nothing between them."""
    same_measure = limits.measure_of(old) == limits.measure_of(new)
    return same_measure and (old.label == new.label or limits.breaks(new.text, old))


def _limit_below(finding: str, complaint: TooMuch) -> Line:
    values = [amount.value for amount in facts.amounts(finding) if amount.measure == complaint.measure]
    if not values:
        return Line(Label.COULD_NOT, f"“{complaint.words}”, without a figure")
    return Line(Label.AT_MOST, f"{round(min(values) * 0.9, 2):.10g} {_UNIT_NAMES[complaint.measure]}")
