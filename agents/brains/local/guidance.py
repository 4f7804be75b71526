"""Reads English guidance, clause by clause, as changes to the working note."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agents.brains.local import facts
from agents.brains.local.note import Label, Line
from agents.brains.local.words import key_words
from network.passages import split_sentences

LONGEST_SUBJECT = 6  # key words; a longer phrase is a story, and would match nothing


@dataclass(frozen=True)
class Lift:
    """Takes back what was said about the subject, or everything if there is none."""

    subject: str = ""


@dataclass(frozen=True)
class TooMuch:
    """A complaint such as "too expensive", which sets a limit only beside a finding that gives a figure."""

    measure: str
    words: str


Change = Line | Lift | TooMuch


def _any_of(*patterns: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(pattern.replace("X", "(?P<subject>.+?)"), re.IGNORECASE) for pattern in patterns)


_I = r"(?:(?:i|we)(?:'m|'re|'d|'ve| am| are| would)? )?(?:really |just |also |now |do )?"
_DONT = r"(?:do not|don't|dont|no longer|never)"
_SHOW = r"(?:tell(?:ing)?|show(?:ing)?|send(?:ing)?|report(?:ing)?|suggest(?:ing)?|giv(?:e|ing))(?: me| us)?(?: about)?"
_NOW = r"(?: (?:now|again|too|as well|after all|any ?more|these days|by me|with me))*"
_FINE = r"(?:fine|ok|okay|alright|acceptable|allowed|welcome|no problem|not a problem|possible)"
_BREAK = re.compile(
    r"""\s*;\s* | \s+[-–—]\s+ | ,?\s+(?:but|so|because|since)\s+ | \s+(?=(?:rather\ than|instead\ of)\b)
    | (?:,\s*(?:and\ )?|\s+and\s+)(?=(?:no|not|nothing|never|only|just|i|we|it|don't|under|max|at\ most|ideally
        |preferably|please|too|avoid|skip|forget|make|keep)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_OPENING = re.compile(
    r"^(?:(?:actually|please|ok|okay|oh|and|but|well|sorry|hmm|from now on|on second thoughts?|thanks|thank you"
    r"|update|correction|now|yes|no(?=,))\b[\s,:!]*)+",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"(?:[\s,]+(?:please|thanks|thank you|from now on|for now|though|at all|for me))*[\s.!?,]*$", re.I
)
_PLEASANTRY = re.compile(
    r"(?:(?:that's|that is|that was|this is|this was|very|really|so|not)\s+)*"
    r"(?:great|good|perfect|useful|helpful|nice|brilliant|lovely|cheers|a lot|spot on|more like this|)",
    re.IGNORECASE,
)
_RESET = re.compile(
    r"start (?:over|again|afresh)|(?:forget|ignore|clear|drop) (?:everything|all)(?: (?:that|of that|i|my|the rules)\b.*)?"
    r"|anything goes",
    re.IGNORECASE,
)
_TOO_MUCH = {"money": r"too (?:expensive|dear|pricey|costly)", "distance": r"too far", "duration": r"too (?:long|slow)"}
_LIMIT = re.compile(
    r"\b(?:under|below|less than|up to|at most|max(?:imum)?|within|budget|limit|cheaper than|or less|tops|cap)\b"
    r"|(?:\b(?:no|not|nothing|never|skip|avoid|ignore)|n't)\b.*\b(?:over|above|beyond|(?:more|further|longer) than)\b",
    re.IGNORECASE,
)
_FIGURE = re.compile(
    r"[£$€] ?\d[\d,.]*k?|(?:half an|[\w.,-]+(?: hundred| thousand)?) ?"
    r"(?:pounds?|quid|dollars?|bucks|euros?|€|miles?|km|kilomet\w+|min(?:ute)?s?|hours?)(?!\w)",
    re.IGNORECASE,
)
_LIFTS = _any_of(
    rf"X (?:is|are|would be|will be|'s) (?:also |now |actually |all )?{_FINE}{_NOW}",
    rf"X (?:doesn't|does not|don't|no longer) matters?{_NOW}",
    rf"{_I}{_DONT} mind(?: about)? X{_NOW}",
    rf"(?:never mind|forget|ignore|drop|remove|lift|scrap)(?: about)? (?:what i said about|the rule about) X{_NOW}",
    r"(?:never mind|forget|ignore|drop|remove|lift|scrap|no|there's no|there is no)(?: about)? X "
    rf"(?:limit|rule|restriction|cap){_NOW}",
    r"(?:never mind|forget|ignore|drop|remove|lift|scrap)(?: about)? (?:the|my) (?P<subject>budget|price|cost|distance)",
    rf"{_I}(?:have got|have|got|bought|can (?:do|eat|use|have|make|get)|can) X (?:now|again|after all)",
    r"(?:i|we) (?:now have|can now|have bought|just bought) X",
    rf"{_I}(?:fine|ok|okay|happy) with X{_NOW}",
    rf"any (?P<subject>day|time|price|distance)(?: will do| works)?{_NOW}",
    r"(?:you can )?(?:include|allow) X (?:again|after all)",
)
_RULES = {
    Label.NOT: _any_of(
        rf"{_I}{_DONT} (?:want|need|like|have|own|eat|do|use|care (?:about|for)|{_SHOW})(?: to hear about| to)? X{_NOW}",
        rf"{_I}(?:not interested in|not keen on|not looking for|allergic to|sick of|tired of|rather not(?: have)?) X",
        rf"{_I}(?:can't|cannot|can not|won't|{_DONT})(?: (?:do|make|eat|have|use|stand|manage|get to))? "
        rf"(?!know|think|understand|afford|see|remember)X{_NOW}",
        rf"{_I}(?:hate|dislike|have no|(?:have )?already (?:tried|know about)|(?:busy|away|work) on) X",
        r"(?:it |they )?(?:must|should)(?:n't| not)(?: be| have| need| involve| contain)? X",
        rf"(?:no more|no|not|nothing|nowhere|none|never|avoid|skip|exclude|ignore|leave out|without|stop {_SHOW}"
        r"|anything (?:but|except)|except|rather than|instead of|forget(?: about)?|enough(?: about)?) X",
        r"X (?:is|are) (?:no good|no use|useless|out(?: of the question)?|not (?:an option|for me|useful|ok|wanted))",
        r"X (?:won't|doesn't|don't|will not|does not|do not) (?:work|suit|help)(?: me| us)?",
    ),
    Label.ALSO: _any_of(
        rf"(?:(?:i|we)(?:'m|'re|'d| am| are)? )?also (?:look(?:ing)? (?:out )?for|interested in|want|like|need|include"
        rf"|watch for|{_SHOW}) X",
        rf"{_I}(?:look(?:ing)? for|interested in|want|include|{_SHOW}) X (?:too|as well)",
    ),
    Label.ONLY: _any_of(
        rf"{_I}(?:can )?(?:only|just) (?:want|need|like|do|make|eat|interested in|care about|free(?= on| at| in)|{_SHOW}) X",
        rf"{_I}(?:{_SHOW} |want |need |interested in )?(?:only|just(?! \w+ed\b)|strictly) X",
        r"X only",
        r"(?:it |they )?(?:must|has to|have to|needs? to|should)(?: be| have)? X",
        r"(?:stick to|keep (?:it )?to|limit it to|focus on|make (?:it|that)|i meant?) X(?: instead)?",
    ),
    Label.PREFERS: _any_of(
        rf"{_I}(?:much )?(?:prefer|rather(?: have)?|like|love|want|need|(?:most(?:ly)?|more) interested in|interested in) X",
        r"(?:ideally|preferably|especially|more(?: about| on)?) X",
        r"X (?:would be|is|are) (?:best|better|ideal|preferred|great)",
    ),
}
_SUBJECT_OPENING = re.compile(
    r"^(?:(?:any(?:thing|where)?|some(?:thing|where)?|things|ones?|places|options|stuff|those|results|findings)\b ?)?"
    r"(?:(?:that|which|where)(?:'s| is| are)? |to do with |about |with |involving )?",
    re.IGNORECASE,
)
_NEEDING = re.compile(r"^(?:needs?|needing|requires?|requiring|involves?|contains?|uses?) ", re.IGNORECASE)
_TRAITS = {"vegetarian": "meat or fish", "vegan": "meat or fish or dairy or eggs", "teetotal": "alcohol"}
_VAGUE = re.compile(
    r"\b(?:what|this|that one|too|very|sure|really|quite|relevant|boring|interesting|right|bad)\b", re.I
)


def read_guidance(text: str) -> Iterator[Change]:
    """In the order written. What is not understood comes back as a `COULD_NOT` line."""
    for sentence in split_sentences(text.replace("’", "'")):
        for part in _BREAK.split(sentence):
            clause = _CLOSING.sub("", _OPENING.sub("", " ".join(part.split())))
            if not _PLEASANTRY.fullmatch(clause):
                yield from _read_clause(clause) or [Line(Label.COULD_NOT, f"“{clause}”")]


def _read_clause(clause: str) -> list[Change]:
    if _RESET.fullmatch(clause):
        return [Lift()]
    if limits := _limits(clause):
        return limits
    for measure, pattern in _TOO_MUCH.items():
        if re.search(pattern, clause, re.IGNORECASE):
            return [TooMuch(measure, clause)]
    if trait := re.fullmatch(rf"(?:i|we)(?:'m|'re| am| are) (?:a )?({'|'.join(_TRAITS)})s?", clause.casefold()):
        return _rules(Label.NOT, _TRAITS[trait[1]])
    if subject := _subject(_LIFTS, clause):
        return [Lift(subject)]
    for label, patterns in _RULES.items():
        if subject := _subject(patterns, clause):
            return _rules(label, subject)
    return []


def _limits(clause: str) -> list[Change]:
    if not (_LIMIT.search(clause) or re.search(r"\b(?:afford|spend|pay|stretch)\b", clause, re.IGNORECASE)):
        return []
    if figures := [figure for figure in _FIGURE.findall(clause) if any(facts.amounts(figure))]:
        return [Line(Label.AT_MOST, figure.strip(".,")) for figure in figures]
    bare = [amount for amount in facts.amounts(clause) if amount.measure in ("", "a", "per", "now", "or")]
    if bare and re.search(r"\b(?:budget|price|costs?|afford|spend|pay|cheaper|a month|a week)\b", clause, re.I):
        return [Line(Label.AT_MOST, f"{bare[0].value:.10g} in price")]
    return []


def _subject(patterns: tuple[re.Pattern[str], ...], clause: str) -> str:
    match = next(filter(None, (pattern.fullmatch(clause) for pattern in patterns)), None)
    return _NEEDING.sub("", _SUBJECT_OPENING.sub("", match["subject"])) if match else ""


def _rules(label: Label, subject: str) -> list[Change]:
    if label == Label.PREFERS:
        subject = re.split(r" (?:over|than|to(?! (?:be|go|have|get)\b)) ", subject)[0]
    if label == Label.ONLY and (denied := re.fullmatch(r"(?:without|not|no) (.+)", subject, re.IGNORECASE)):
        label, subject = Label.NOT, denied[1]
    options = alternatives(subject)
    if _VAGUE.search(subject) or not options or any(len(key_words(option)) > LONGEST_SUBJECT for option in options):
        return []
    if label == Label.NOT:
        return [Line(label, option) for option in options]
    return [Line(label, subject)]


def alternatives(subject: str) -> list[str]:
    """The three of "rye, spelt or barley"."""
    return [part for part in re.split(r",? (?:or|and|nor) |, ", subject) if key_words(part)]
