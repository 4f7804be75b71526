"""The checkable details of an English text: prices, distances, durations, days and times of day."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday")
WEEKEND = ("saturday", "sunday")
_DAY_WORDS = {day: (day,) for day in WEEKDAYS + WEEKEND} | {
    "weekday": WEEKDAYS,
    "weeknight": WEEKDAYS,
    "weekend": WEEKEND,
    "daily": WEEKDAYS + WEEKEND,
    "every day": WEEKDAYS + WEEKEND,
}
_DAY = re.compile(rf"\b({'|'.join(_DAY_WORDS)})s?\b", re.IGNORECASE)
_DAY_RANGE = re.compile(r"\b(\w+day)s?[ -](?:to|through|until|-|–)[ -](\w+day)", re.IGNORECASE)
_HOURS = {
    "morning": r"mornings?|breakfast|\d ?a\.?m",
    "afternoon": r"afternoons?|lunchtimes?|(?:12|[1-4])(?:[.:]\d\d)? ?p\.?m",
    "evening": r"evenings?|(?:week|to)?nights?|after work|(?:[5-9]|1[01])(?:[.:]\d\d)? ?p\.?m",
}
_MONTH = re.compile(r"\b(?:January|February|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber)\b")

_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(f"{_SMALL} eighteen nineteen".split(), 1)} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"hundred": 100, "thousand": 1000}
_NUMBER_WORD = "|".join([*_VALUES, *_SCALES])
_SPELLED = re.compile(rf"\b(?:{_NUMBER_WORD})(?:(?:[ -]|(?<=hundred) and )(?:{_NUMBER_WORD}))*\b", re.IGNORECASE)
_AMOUNT = re.compile(r"(?<![\w.])([£$€]?) ?(\d+(?:,\d{3})*(?:\.\d+)?)(k\b)?[ -]?([a-z%€]*)", re.IGNORECASE)
_SPOKEN_TIME = re.compile(r"\b(5|10|20|25|quarter|half) (to|past) (1[0-2]|[1-9])\b", re.IGNORECASE)
_UNITS = {
    **dict.fromkeys(("pound", "quid", "dollar", "buck", "euro", "gbp", "usd", "eur", "€"), ("money", 1.0)),
    **dict.fromkeys(("km", "kilometre", "kilometer"), ("distance", 1.0)),
    "mile": ("distance", 1.609),
    **dict.fromkeys(("min", "minute"), ("duration", 1.0)),
    **dict.fromkeys(("hr", "hour"), ("duration", 60.0)),
    **dict.fromkeys(("am", "pm"), ("clock", 1.0)),
}
MEASURES = ("money", "distance", "duration")


@dataclass(frozen=True)
class Amount:
    """`measure` is one of MEASURES or "clock", or else the word after the number, which may be empty."""

    value: float
    measure: str


def days(text: str) -> set[str]:
    found = {day for word in _DAY.findall(text) for day in _DAY_WORDS.get(word.casefold(), ())}
    week = WEEKDAYS + WEEKEND
    for first, last in _DAY_RANGE.findall(text.casefold()):
        if first in week and last in week:
            found.update(week[week.index(first) : week.index(last)])
    # "Every day except Sunday" names a day in order to exclude it.
    excluded = re.search(r"\b(?:except|but not|closed(?: on)?) ([^.,;]+)", text, re.IGNORECASE)
    return found - days(excluded[1]) if excluded else found


def hours(text: str) -> set[str]:
    return {name for name, cue in _HOURS.items() if re.search(rf"(?<![a-z])(?:{cue})\b", text, re.IGNORECASE)}


def months(text: str) -> set[str]:
    return set(_MONTH.findall(text))


def amounts(text: str) -> Iterator[Amount]:
    text = re.sub(r"\bhalf an hour\b", "30 minutes", text, flags=re.IGNORECASE)
    text = re.sub(r"(?<![\d] )(?<!pounds )(?<!euros )(?<!dollars )an hour\b", "1 hour", text)
    text = re.sub(r"(\d+(?:\.\d+)?) in price", r"£\1", text)  # how the note writes a price without a currency
    text = _SPOKEN_TIME.sub(_as_clock, _SPELLED.sub(_as_digits, text))
    for currency, digits, thousands, word in _AMOUNT.findall(text):
        unit = word.casefold().removesuffix("s")
        measure, scale = ("money", 1.0) if currency else _UNITS.get(unit, (unit, 1.0))
        yield Amount(float(digits.replace(",", "")) * scale * (1000 if thousands else 1), measure)


def _as_digits(match: re.Match[str]) -> str:
    total = part = 0
    for word in re.split(r" and |[ -]", match[0].casefold()):
        if word == "thousand":
            total, part = total + max(part, 1) * 1000, 0
        elif word == "hundred":
            part = max(part, 1) * 100
        else:
            part += _VALUES.get(word, 0)
    return str(total + part)


def _as_clock(match: re.Match[str]) -> str:
    minutes, hour = {"quarter": 15, "half": 30}.get(match[1].casefold()) or int(match[1]), int(match[3])
    return f"{hour - 1 or 12}.{60 - minutes}" if match[2].casefold() == "to" else f"{hour}.{minutes:02}"
