"""Finds numbers that identify a person: accounts, documents, bookings and dates of birth."""

import re
from collections.abc import Iterator

from network.disclosure.results import Cut

ACCOUNT = "account number"
REFERENCE = "personal reference number"
BIRTH = "date of birth"

_NUMBER_WORD = r"(?:numbers?|num|no|nr|id|ref|reference|code)"
_BANK_LABELS = r"account|acct|acc|a/c|iban|sort code|routing|bsb|card|visa|mastercard|amex"
_OTHER_LABELS = (
    r"passport|licen[cs]e|nhs|ni|national insurance|social security|ssn|sin|tax|utr|medicare|insurance|policy|claim|"
    r"member(?:ship)?|customer|client|patient|hospital|mrn|employee|emp|staff|payroll|badge|student|booking|"
    r"reservation|confirmation|order|tracking|case|invoice|permit|loyalty|flyer|meter|reference|ref|pnr|vin|imei|"
    r"registration|reg|plate|my id|id number|id card|national id|application|prescription|serial|waybill"
)
_VALUE = (
    r"(?:(?-i:[A-Z]{1,4} )|[a-z]{2} (?=\d\d ))?(?=[a-z/-]{0,12}\d)[a-z\d][a-z\d/-]{1,30}+(?: (?:\d{2,6}+"
    r"(?![\w%]|[.:]\d)|(?-i:[A-Z]{3}|[A-D])\b)){0,6}"
)
_LABELLED = re.compile(
    rf"\b(?:(?P<bank>{_BANK_LABELS})|{_OTHER_LABELS})\b(?P<number>\.? {_NUMBER_WORD}\b)?"
    rf"(?P<link>(?:'s| is| was| ending| ends| in| with| under|[.:,#(=-]| (?=[#(=-])){{0,4}}) ?(?P<value>{_VALUE})",
    re.I,
)
_OWN_NUMBER = re.compile(
    rf"\b(?:my|our|his|her) (?:[a-z'-]{{1,20}} ){{0,3}}{_NUMBER_WORD}(?: (?:for|with|at)(?: [a-z]{{1,20}}){{1,3}}?)?"
    rf"(?: is| was|:|,)? \(?#?(?P<value>{_VALUE})",
    re.I,
)
_LETTERS_ONLY_BOOKING = re.compile(
    r"\b(?i:(?:booking|confirmation) (?:ref|reference|code)(?: is|:)?|pnr:?) (?P<value>[A-Z]{5,8})\b"
)
_QUANTITY = re.compile(
    r"(?:19|20)\d\d(?:[/-]\d{1,4}){0,2}|\d\d?/\d\d?/\d{2,4}|\d+-?(?:st|nd|rd|th|am|pm|k|m|[mgt]b|kg|mm|ml|"
    r"days?|months?|years?)",
    re.I,
)
_BY_SHAPE = (
    (re.compile(r"\b[a-z]{2}\d\d ?[a-z\d]{4}(?: ?\d{4}){2,6}(?: ?\d{1,3})?\b", re.I), ACCOUNT),
    (re.compile(r"\b[a-z]{2} ?\d\d ?\d\d ?\d\d ?[a-d]\b", re.I), REFERENCE),
    (re.compile(r"\b\d{3}-\d\d-\d{4}\b"), REFERENCE),
    (re.compile(r"\b[A-Z]{2}\d\d [A-Z]{3}\b(?<!USB|SSD|LED|PRO|MAX|RAM)"), REFERENCE),
)

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = (
    rf"(?:\d{{1,4}}[./-]\d\d?[./-]\d{{1,4}}|(?:{_DAY}(?: of)? {_MONTH}|{_MONTH} {_DAY}\b)(?:,? '?\d{{2,4}}\b)?|"
    rf"(?:{_MONTH} )?(?:19|20)\d\d\b|\d\d?/\d\d?\b)"
)
_BIRTH = re.compile(
    rf"\b(?:born|d\.?o\.?b\.?|date of birth|birth ?date|birthday|bday)(?:'s| is| was| on| in| the|"
    rf"[:,]){{0,3}} \(?(?P<value>{_DATE})",
    re.I,
)


def find_accounts(text: str) -> Iterator[Cut]:
    position = 0
    while match := _LABELLED.search(text, position):
        position = match.start() + 1
        if _identifies(match["value"], announced=bool(match["number"]) or "end" in match["link"]):
            yield Cut(*match.span("value"), ACCOUNT if match["bank"] else REFERENCE)
    for match in _OWN_NUMBER.finditer(text):
        if _identifies(match["value"], announced=True) and not re.search(
            r"error|exit|status|build|version|part|model", match[0]
        ):
            yield Cut(*match.span("value"), REFERENCE)
    yield from (Cut(*match.span("value"), REFERENCE) for match in _LETTERS_ONLY_BOOKING.finditer(text))
    for pattern, kind in _BY_SHAPE:
        yield from (Cut(*match.span(), kind) for match in pattern.finditer(text))
    yield from (Cut(*match.span("value"), BIRTH) for match in _BIRTH.finditer(text))


def _identifies(value: str, *, announced: bool) -> bool:
    """Tells "order 88213" from "order 200" and "tax 2024"."""
    length = sum(character.isalnum() for character in value)
    return length >= 4 if announced else length >= 5 and not _QUANTITY.fullmatch(value)
