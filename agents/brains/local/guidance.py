"""Reads English guidance, clause by clause, as changes to the working note."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agents.brains.local import details, phrasings, times
from agents.brains.local.generality import unframe
from agents.brains.local.limits import word_limit
from agents.brains.local.note import Label, Line
from agents.brains.local.reader import Mark, Span, find_spans
from agents.brains.local.words import key_words, stem, terms
from network.passages import Bounds, split_sentences

LONGEST_SUBJECT = 6  # key words; a longer phrase is a story, and would match nothing
READ_TOGETHER = 80  # characters; few of the remarks that the reader was trained on are longer
_WISHES = {Mark.REQUIRED: Label.ONLY, Mark.PREFERRED: Label.PREFERS, Mark.ALSO_WANTED: Label.ALSO}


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
    for passage, clauses in _passages(text):
        spans = [_widen(passage, span) for span in _join_options(passage, find_spans(passage))]
        for start, end in clauses:
            clause = phrasings.CLOSING.sub("", phrasings.OPENING.sub("", passage[start:end].strip()))
            if not phrasings.PLEASANTRY.fullmatch(clause):
                own = [span for span in spans if start < span.start + len(span.text) <= end]
                yield from _read_clause(clause, own) or [Line(Label.COULD_NOT, f"“{clause}”")]


def _passages(text: str) -> Iterator[tuple[str, list[Bounds]]]:
    """Each sentence with the bounds of its clauses. A long one is read a few clauses at a time."""
    for sentence in split_sentences(text.replace("’", "'")):
        rule = unframe(" ".join(sentence.split())).rule
        breaks = [at for found in phrasings.CLAUSE_BREAK.finditer(rule) for at in found.span()]
        groups: list[list[Bounds]] = []
        for start, end in zip([0, *breaks[1::2]], [*breaks[::2], len(rule)], strict=True):
            if not groups or end - groups[-1][0][0] > READ_TOGETHER or rule[:start].rstrip().endswith(";"):
                groups.append([])
            groups[-1].append((start, end))
        for group in groups:
            first, last = group[0][0], group[-1][1]
            passage = rule[first:last] if rule[first:last].endswith((".", "!", "?")) else f"{rule[first:last]}."
            yield passage, [(start - first, end - first) for start, end in group]


def _widen(passage: str, span: Span) -> Span:
    """Adds the words that make a line read well and change no match: "in Leeds", "night shifts"."""
    start, end = span.start, span.start + len(span.text)
    if span.mark == Mark.REQUIRED and (before := re.search(r"\b(?:in|near) $", passage[:start], re.IGNORECASE)):
        start = before.start() if span.text[0].isupper() else start
    after = re.match(r" ([a-z]+s)\b(?! (?:me|us|for)\b)", passage[end:])
    if after and span.mark in (Mark.UNWANTED, Mark.PREFERRED) and stem(after[1]) in phrasings.FILLERS:
        end += after.end()
    return Span(span.mark, start, passage[start:end])


def _join_options(passage: str, spans: list[Span]) -> list[Span]:
    """Any one of "oak, ash or beech" will do, so they make one rule."""
    joined: list[Span] = []
    for span in reversed(spans):
        if joined and span.mark == joined[0].mark == Mark.REQUIRED:
            between = passage[span.start + len(span.text) : joined[0].start]
            both = passage[span.start : joined[0].start + len(joined[0].text)]
            if (
                re.fullmatch(r",? ?(?:or|/) ?(?:an? |in |on )?", between)
                or (between == ", " and " or " in joined[0].text)
                or (between in (", ", " and ", " & ") and _same_sort_of_time(span.text, joined[0].text))
            ):
                joined[0] = Span(span.mark, span.start, both)
                continue
        joined.insert(0, span)
    return joined


def _same_sort_of_time(first: str, second: str) -> bool:
    return any(read(times.spell_out(first)) and read(times.spell_out(second)) for read in times.READERS)


def _read_clause(clause: str, spans: list[Span]) -> list[Change]:
    if phrasings.RESET.fullmatch(clause):
        return [Lift()]
    if phrasings.TAKE_BACK.fullmatch(clause):
        return [TakeBack()]
    if detail := details.demanded(clause):
        return [Line(Label.MUST_STATE, detail)]
    readings = {span.text: _read_span(span, clause) for span in spans}
    if changes := [change for reading in readings.values() for change in reading]:
        return changes + [Line(Label.COULD_NOT, f"“{part}”") for part in _left_over(clause, readings)]
    complaints = phrasings.TOO_MUCH.items()
    return [TooMuch(measure, clause) for measure, cue in complaints if re.search(cue, clause, re.IGNORECASE)]


def _left_over(clause: str, readings: dict[str, list[Change]]) -> list[str]:
    """The parts of a clause that gave no rule. They may be only a reason, but the note must not seem to follow them."""
    used = terms(" ".join(subject for subject, reading in readings.items() if reading))
    failed = [subject for subject, reading in readings.items() if not reading]
    unread = [part for part in clause.split(", ") if " " in part and terms(part) and not terms(part) & used]
    return unread + [subject for subject in failed if not any(subject in part for part in unread)]


def _read_span(span: Span, clause: str) -> list[Change]:
    if span.mark in (Mark.UPPER_LIMIT, Mark.LOWER_LIMIT):
        limit = word_limit(span.text, upper=span.mark == Mark.UPPER_LIMIT, clause=clause)
        return [limit] if limit else []
    subject = phrasings.TAIL.sub("", phrasings.LEAD_IN.sub("", span.text))
    options = [times.spell_out(option) for option in alternatives(subject)]
    if phrasings.VAGUE.search(subject) or any(len(key_words(option)) > LONGEST_SUBJECT for option in options):
        return []
    traits = (unwanted for trait, unwanted in phrasings.TRAITS.items() if re.fullmatch(trait, subject, re.IGNORECASE))
    implied = alternatives(next(traits, ""))
    if span.mark == Mark.ALLOWED:
        return [Lift(option) for option in implied or options]
    if span.mark == Mark.UNWANTED:
        return [Line(Label.NOT, option) for option in options]
    if span.mark == Mark.REQUIRED and implied:
        return [Line(Label.NOT, option) for option in implied]
    if span.mark == Mark.REQUIRED and len(terms(subject)) == 1 and terms(subject) <= phrasings.EMPTY_VERBS:
        return []
    hedged = span.mark == Mark.REQUIRED and phrasings.HEDGE.search(clause.partition(span.text)[0])
    return [Line(Label.PREFERS if hedged else _WISHES[span.mark], " or ".join(options))] if options else []


def alternatives(subject: str) -> list[str]:
    """The three of "rye, spelt or barley"."""
    return [part for part in re.split(r",? (?:or|and|nor) |, |(?<=[a-z]) ?/ ?", subject) if key_words(part)]
