"""Makes varied remarks to train on out of the marked, model-written sentences in `examples/`."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from agents.brains.local import facts
from agents.brains.local.reader.features import MARKS, WORD, Mark

_MARKED = re.compile(r"\[(.)(.+?)\]")
_JOINS = [", ", ", ", ", ", ". ", ". ", ". ", " and ", ", and ", " but ", ", but ", "; ", " - ", " so ", "! ", " "]
_REASON_JOINS = [", ", ", ", ". ", ". ", " - ", " because ", " as ", " since ", " and "]
_OPENINGS = (
    "actually|oh and|ok so|btw|fyi|honestly|tbh|hmm,|thanks but|sorry,|also|please|just to say,|update:|hey,|well,|"
    "I think|to be honest|yeah|no,|again,|one thing:|from now on|for the record|turns out|remember,|um"
)
_CLOSINGS = (
    " please| pls| thanks|, thank you| btw| tbh| though| I'm afraid|, sorry| lol| really| for me| for us| at all|"
    " at the moment| if that's ok| unfortunately| this time| for now|, cheers| thx| these days| mate| :)| obviously"
)


def read_examples() -> list[str]:
    """The plain ones come several times, as people use them most."""
    files = sorted(Path(__file__).with_name("examples").glob("*.txt"))
    files += [file for file in files if file.stem == "plain"] * 2
    return [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]


def marked_parts(example: str) -> Iterator[tuple[Mark, int, int]]:
    """Each mark, and where its words start and end in the plain text."""
    for number, match in enumerate(_MARKED.finditer(example)):
        start = match.start() - len("[-]") * number
        yield Mark(match[1]), start, start + len(match[2])


def unmark(example: str) -> tuple[str, list[int]]:
    """The plain text, and each word's mark as an index into MARKS."""
    text = _MARKED.sub(r"\2", example)
    by_letter = {at: mark for mark, start, end in marked_parts(example) for at in range(start, end)}
    return text, [MARKS.index(by_letter.get(word.start(), Mark.NONE)) for word in WORD.finditer(text)]


def vary(examples: Sequence[str], chance: random.Random) -> Iterator[str]:
    """Endless. Subjects change places, so that a mark is learned from the words around it and not from its topic."""
    subjects = defaultdict(list)
    for example in examples:
        for match in _MARKED.finditer(example):
            subjects[_sort_of(match)].append(match[2])
    wishes = [example for example in examples if "[" in example]
    asides = [example for example in examples if "[" not in example]

    def swap(match: re.Match[str]) -> str:
        sort = _sort_of(match)
        if sort == "thing" and chance.random() < 0.12:
            sort = chance.choice(["things", "name", "time"])
        subject = chance.choice(subjects[sort]) if chance.random() < 0.75 else match[2]
        if match[1] in "-=+" and chance.random() < 0.07:
            subject += f"] {chance.choice(['or', 'or', 'and'])} [{match[1]}{chance.choice(subjects[sort])}"
        return f"[{match[1]}{subject}]"

    def wish(example: str) -> str:
        opening = chance.choice(_OPENINGS.split("|")) + " " if chance.random() < 0.13 else ""
        closing = chance.choice(_CLOSINGS.split("|")) if chance.random() < 0.15 else ""
        return opening + _MARKED.sub(swap, example) + closing

    while True:
        for example in examples:
            remark, roll = wish(example), chance.random()
            if roll < 0.3:
                remark += chance.choice(_JOINS) + wish(chance.choice(wishes))
            elif roll < 0.42:
                remark += chance.choice(_REASON_JOINS) + chance.choice(asides)
            elif roll < 0.54:
                remark = chance.choice(asides) + chance.choice([", ", ". ", " so ", ", so ", " - "]) + remark
            yield _mistype(remark, chance) + chance.choice(["", "", "", ".", ".", "!"])


def _sort_of(match: re.Match[str]) -> str:
    mark, subject = match[1], match[2]
    if mark in "<>":
        return "moment" if facts.months(subject) or re.search(r"\d[ap]m|noon|\d:", subject) else "amount"
    if facts.days(subject) or facts.hours(subject) or facts.months(subject):
        return "time"
    if subject[0].isupper() and match.start():
        return "name"
    return "things" if subject.endswith(("s", "ing")) or subject.startswith(("a ", "an ", "the ")) else "thing"


def _mistype(remark: str, chance: random.Random) -> str:
    if chance.random() < 0.25:
        remark = remark.replace("'", "")
    if chance.random() < 0.12 and (
        places := [match.start() for match in re.finditer(r"(?<=[a-z]{2})[a-z]{2}", remark)]
    ):
        at = chance.choice(places)
        remark = remark[:at] + chance.choice([remark[at + 1], remark[at + 1] + remark[at]]) + remark[at + 2 :]
    return remark
