"""When something is: on which days, at what time of day and in which months."""

import re
from datetime import date

from agents.brains.local import facts
from agents.brains.local.phrasings import FILLERS
from agents.brains.local.words import key_words, terms

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_SEASONS = {"spring": (3, 4, 5), "summer": (6, 7, 8), "autumn": (9, 10, 11), "winter": (12, 1, 2)}
_SHORT_DAY = re.compile(r"\b(?:mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b", re.IGNORECASE)
_MONTH = re.compile(rf"\b(?:{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _MONTHS)}|Sept)\b", re.IGNORECASE)
_DAYTIME = re.compile(r"\bday ?time\b|\b(?:during|in) the day\b", re.IGNORECASE)
_CLOCK = re.compile(r"(?<![\w£$€.])(\d\d?)(?:[.:](\d\d))? ?([ap])\.?m\b|\b(\d\d?):(\d\d)\b", re.IGNORECASE)
_PARTS_OF_DAY = {"morning": (6, 11.9), "afternoon": (12, 16.9), "evening": (17, 23)}
_TIME_WORDS = FILLERS | terms("day time week month during early late session suit slot start")

Stretch = tuple[float, float]


def spell_out(subject: str) -> str:
    """Turns "mon-wed" into "Monday to Wednesday". Only if it names nothing else, as "sun" and "march" are words too."""
    week = facts.WEEKDAYS + facts.WEEKEND
    full = _SHORT_DAY.sub(lambda short: next(day for day in week if day[:3] == short[0][:3].lower()).title(), subject)
    full = _MONTH.sub(lambda short: _MONTHS[_month_number(short[0]) - 1], full)
    full = re.sub(r"(?<=day)-(?=\w+day)", " to ", full)
    return full if is_time(full) and subject.casefold() not in ("sun", "the sun") else subject


def hours(text: str) -> set[str]:
    return facts.hours(text) | ({"morning", "afternoon"} if _DAYTIME.search(text) else set())


def months(text: str) -> set[str]:
    seasons = (_SEASONS.get(word, ()) for word in key_words(text))
    return facts.months(text) or {_MONTHS[number - 1] for season in seasons for number in season}


READERS = (facts.days, hours, months)


def is_time(subject: str) -> bool:
    """Whether the subject names days, times of day or months, and nothing else."""
    rest = [word for word in key_words(subject) if not any(read(word.title()) for read in READERS)]
    return any(read(subject) for read in READERS) and terms(" ".join(rest)) <= _TIME_WORDS


def clock_times(text: str) -> list[Stretch]:
    """In hours since midnight. Without a figure, "mornings" is the whole morning."""
    found = []
    for hour, minutes, half, plain_hour, plain_minutes in _CLOCK.findall(re.sub(r"\b(?:noon|midday)\b", "12pm", text)):
        value = int(hour or plain_hour) + int(minutes or plain_minutes or 0) / 60
        # Nobody means half past six in the morning by "6:30".
        afternoon = half.lower() == "p" if half else value < 8 and not plain_hour.startswith("0")
        found.append(value % 12 + 12 * afternoon if half or afternoon else value)
    return [(value, value) for value in found] or [_PARTS_OF_DAY[part] for part in facts.hours(text)]


def dates(text: str) -> list[Stretch]:
    """In days of the year. Without a day, "June" is the whole month."""
    found = []
    for month in (month for month in _MONTH.finditer(text) if month[0][0].isupper()):
        start = date(1, _month_number(month[0]), 1).toordinal() - 1
        day = re.search(r"\b(\d\d?)(?:st|nd|rd|th)?(?: of)? $", text[: month.start()]) or re.match(
            r" (?:the )?(\d\d?)(?:st|nd|rd|th)?\b", text[month.end() :]
        )
        found.append((start + float(day[1]), start + float(day[1])) if day else (start + 1, start + 31))
    return found


def capitalise_months(text: str) -> str:
    return _MONTH.sub(lambda month: month[0].title(), text)


def _month_number(name: str) -> int:
    return [month[:3] for month in _MONTHS].index(name[:3].title()) + 1
