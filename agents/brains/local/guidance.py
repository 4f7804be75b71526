"""Reads English guidance, clause by clause, as changes to the working note."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agents.brains.local import details, facts, phrasings
from agents.brains.local.generality import unframe
from agents.brains.local.note import Label, Line
from agents.brains.local.words import key_words, stem, terms, words
from network.passages import split_sentences

LONGEST_SUBJECT = 6  # key words; a longer phrase is a story, and would match nothing
LOOSE_SUBJECT = 2


@dataclass(frozen=True)
class Lift:
    """Takes back what was said about the subject, or everything if there is none."""

    subject: str = ""


@dataclass(frozen=True)
class TooMuch:
    """A complaint such as "too expensive", which sets a limit only beside a finding that gives a figure."""

    measure: str
    words: str


@dataclass(frozen=True)
class TakeBack:
    """Drops the newest line."""


Change = Line | Lift | TakeBack | TooMuch


def read_guidance(text: str) -> Iterator[Change]:
    """In the order written. What is not understood comes back as a `COULD_NOT` line."""
    for sentence in split_sentences(text.replace("’", "'")):
        for part in phrasings.CLAUSE_BREAK.split(unframe(" ".join(sentence.split())).rule):
            clause = phrasings.CLOSING.sub("", phrasings.OPENING.sub("", part.strip()))
            if not phrasings.PLEASANTRY.fullmatch(clause):
                yield from _read_clause(clause) or [Line(Label.COULD_NOT, f"“{clause}”")]


def _read_clause(clause: str) -> list[Change]:
    if phrasings.RESET.fullmatch(clause):
        return [Lift()]
    if phrasings.TAKE_BACK.fullmatch(clause):
        return [TakeBack()]
    if detail := details.demanded(clause):
        return [Line(Label.MUST_STATE, detail)]
    if limits := _limits(clause):
        return limits
    for measure, pattern in phrasings.TOO_MUCH.items():
        if re.search(pattern, clause, re.IGNORECASE):
            return [TooMuch(measure, clause)]
    if trait := phrasings.TRAIT.fullmatch(clause):
        return _rules(Label.NOT, phrasings.TRAITS[trait[1].casefold()])
    if subject := _subject(phrasings.LIFTS, clause):
        return [Lift(subject)]
    for label, patterns in phrasings.RULES.items():
        if subject := _subject(patterns, clause):
            return _rules(label, subject)
    return _read_loosely(clause)


def _read_loosely(clause: str) -> list[Change]:
    if not (subject := _loose_subject(clause)):
        return []
    if phrasings.ALLOWING.search(clause):
        return [Lift(subject)]
    rejects, insists = phrasings.REJECTING.search(clause), phrasings.INSISTING.search(clause)
    return _rules(Label.NOT if rejects else Label.ONLY, subject) if bool(rejects) != bool(insists) else []


def _loose_subject(clause: str) -> str:
    if times := sorted(facts.days(clause)) or sorted(facts.hours(clause)):
        return " or ".join(f"{time.capitalize()}s" for time in times)
    talk = terms(phrasings.TALK)
    rest = [word for word in key_words(clause) if stem(word) not in talk]
    subject = " ".join(rest)
    # Words from different ends of a clause are no subject.
    return subject if len(rest) <= LOOSE_SUBJECT and subject in " ".join(words(clause)) else ""


def _limits(clause: str) -> list[Change]:
    if not phrasings.LIMIT.search(clause):
        return []
    if figures := [figure for figure in phrasings.FIGURE.findall(clause) if any(facts.amounts(figure))]:
        return [Line(Label.AT_MOST, figure.strip(".,")) for figure in figures]
    bare = [amount for amount in facts.amounts(clause) if amount.measure in ("", "a", "per", "now", "or")]
    if bare and phrasings.ABOUT_PRICE.search(clause):
        return [Line(Label.AT_MOST, f"{bare[0].value:.10g} in price")]
    return []


def _subject(patterns: phrasings.Patterns, clause: str) -> str:
    match = next(filter(None, (pattern.fullmatch(clause) for pattern in patterns)), None)
    return phrasings.LEAD_IN.sub("", match["subject"]) if match else ""


def _rules(label: Label, subject: str) -> list[Change]:
    if label == Label.PREFERS:
        subject = re.split(r" (?:over|than|to) ", subject)[0]
    if label != Label.NOT and (
        denied := re.fullmatch(r"(?:(?:.+ )?without|not|no|avoid) (.+)", subject, re.IGNORECASE)
    ):
        label, subject = Label.NOT, denied[1]
    subject = re.sub(r",? (?:like|such as|e\.g\.) ", " or ", subject)
    options = alternatives(subject)
    if (
        phrasings.VAGUE.search(subject)
        or not options
        or any(len(key_words(option)) > LONGEST_SUBJECT for option in options)
    ):
        return []
    if label == Label.NOT:
        return [Line(label, option) for option in options]
    return [Line(label, subject)]


def alternatives(subject: str) -> list[str]:
    """The three of "rye, spelt or barley"."""
    return [part for part in re.split(r",? (?:or|and|nor) |, ", subject) if key_words(part)]
