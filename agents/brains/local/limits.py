"""Limits on a figure, a time of day or a date: how the note words one, and whether a text breaks it."""

import re

from agents.brains.local import facts, times
from agents.brains.local.note import Label, Line

LIMITS = (Label.AT_MOST, Label.AT_LEAST, Label.NOT_AFTER, Label.NOT_BEFORE)
HALF_A_YEAR = 183
_SCALES: dict[str, dict[str, float]] = {
    "weight": {"kg": 1, "kilo": 1, "kilogram": 1, "g": 0.001, "gram": 0.001, "lb": 0.4536},
    "length": {"mm": 0.1, "cm": 1, "m": 100, "metre": 100, "meter": 100, "inch": 2.54, "inche": 2.54, "ft": 30.48},
    "volume": {"ml": 0.001, "l": 1, "litre": 1, "liter": 1},
    "data": {"mb": 0.001, "gb": 1, "gig": 1, "tb": 1000},
    "period": {"day": 1, "night": 1, "week": 7, "month": 30, "year": 365, "yr": 365},
    "people": dict.fromkeys(("people", "person", "guest", "seat", "seater", "player", "attendee", "adult"), 1),
    "bedroom": {"bed": 1, "bedroom": 1},
    "duration": {"h": 60},
    "distance": {"mi": 1.609},
}
_UNITS = {unit: (measure, scale) for measure, units in _SCALES.items() for unit, scale in units.items()}
_IDIOMS = {
    r"\b(?:a )?fiver\b": "£5",
    r"\b(?:a )?tenner\b": "£10",
    r"\ba grand\b": "£1000",
    r"\b(\d+) grand\b": r"£\1k",
    r"\b(\w+) grand\b": r"\1 thousand pounds",
    r"\bhalf a mile\b": "0.5 miles",
    r"\ba couple of\b": "2",
    r"^an? (?=mile|kilo|week|month|year|day)": "1 ",
    r"\b(?:sleeps?|seats?|holds?|fits?|capacity(?: of)?|room for)(?: up to)? (\d+|two|four|six|eight|ten|twelve)\b": (
        r"\1 people"
    ),
    r'(?<=\d)"': " inch",
    r"(?<=\d)\+": "",
}
_HEADCOUNT = re.compile(
    r"\b(?:sleeps?|seats?|holds?|of us|room for|people|capacity|(?:group|party|team|family) of)\b", re.IGNORECASE
)
_OF_THE_CLOCK = re.compile(r"\b(?:before|after|until|till|earlier|later|by|past)\b", re.IGNORECASE)
# Words that settle which way a limit goes, whatever else the sentence denies.
_UPPER = re.compile(
    r"\b(?:max(?:imum)?|tops|at (?:the )?(?:very )?(?:most|latest)|or (?:less|fewer|under|smaller|earlier))\b"
    r"|^(?:under|below|less than|up to|within) \S+(?: \S+)?$",
    re.IGNORECASE,
)
_LOWER = re.compile(
    r"\b(?:minimum|at (?:the )?(?:very )?(?:least|earliest)|or (?:more|over|bigger|larger|later))\b", re.IGNORECASE
)
_NO_UNIT = {"", "a", "an", "per", "pcm", "pm", "pw", "each", "ish", "max", "or"}


def word_limit(figure: str, *, upper: bool, clause: str) -> Line | None:
    """A bare number is a price, unless its clause speaks of heads or of time."""
    around = next((part for part in re.split(r", | and ", clause) if figure in part), "")
    if bool(_UPPER.search(around)) != bool(_LOWER.search(around)):
        upper = bool(_UPPER.search(around))
    elif re.search(r"\b(?:room|space|enough|seats) for\b", around, re.IGNORECASE) and _HEADCOUNT.search(around):
        upper = False
    moment, amount = (Label.NOT_AFTER, Label.AT_MOST) if upper else (Label.NOT_BEFORE, Label.AT_LEAST)
    if times.dates(dated := times.capitalise_months(figure)):
        return Line(moment, dated)
    if times.clock_times(figure) and not figure.startswith(("£", "$", "€")):
        return Line(moment, figure)
    if not (found := figures(figure)):
        return None
    value = found[0].value
    if found[0].measure not in _NO_UNIT:
        return Line(amount, figure)
    if _HEADCOUNT.search(clause):
        return Line(amount, f"{value:.10g} people")
    if re.fullmatch(r"1\d{3}|20\d\d", figure) and _OF_THE_CLOCK.search(clause):  # a year
        return None
    if value <= 12 and _OF_THE_CLOCK.search(clause):
        return Line(moment, f"{figure}{'am' if 9 <= value < 12 and not upper else 'pm'}")
    return Line(amount, f"{value:.10g} in price")


def figures(text: str) -> list[facts.Amount]:
    """The amounts of a text, with units of one measure made comparable."""
    for idiom, plain in _IDIOMS.items():
        text = re.sub(idiom, plain, text, flags=re.IGNORECASE)
    units = ((amount.value, *_UNITS.get(amount.measure, (amount.measure, 1))) for amount in facts.amounts(text))
    return [facts.Amount(value * scale, measure) for value, measure, scale in units]


def measure_of(line: Line) -> str:
    """What the line limits, or nothing if it is no limit."""
    if line.label in (Label.NOT_AFTER, Label.NOT_BEFORE):
        return "date" if times.dates(line.text) else "clock"
    return next((amount.measure for amount in figures(line.text) if line.label in LIMITS), "")


def breaks(text: str, limit: Line) -> bool:
    """Only when the text gives such figures, and none of them is within the limit."""
    measure = measure_of(limit)
    bounds, given = _stretches(limit.text, measure), _stretches(text, measure)
    if not (bounds and given):
        return False
    upper = limit.label in (Label.AT_MOST, Label.NOT_AFTER)
    excesses = [first - bounds[0][1] if upper else bounds[0][0] - last for first, last in given]
    if measure == "date":  # A date without a year is taken for the nearest such date.
        excesses = [(excess + HALF_A_YEAR) % 365 - HALF_A_YEAR for excess in excesses]
    return min(excesses) > 0


def _stretches(text: str, measure: str) -> list[times.Stretch]:
    if measure in ("date", "clock"):
        return times.dates(text) if measure == "date" else times.clock_times(text)
    return [(amount.value, amount.value) for amount in figures(text) if amount.measure == measure]
