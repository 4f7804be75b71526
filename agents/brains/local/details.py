"""Details that a user can insist on being told, such as a salary, and whether a text gives them."""

import re

from agents.brains.local import facts

_NAMES = {
    "money": r"salary(?: range)?|salaries|pay|wages?|rates?|prices?|pricing|costs?|fees?|rent",
    "date": r"dates?|deadlines?",
    "distance": r"distances?",
    "duration": r"durations?",
}
_DETAIL = rf"(?:an? |the |any |its |their )?(?:stated |listed |clear )?(?P<detail>{'|'.join(_NAMES.values())})"
_GIVE = r"(?:state|give|list|mention|show|include|say|name|have)s?"
_LACKING = rf"(?:without|with no|(?:that|which|if it|if they) (?:do not|does not|don't|doesn't) {_GIVE}) {_DETAIL}"
_DEMANDS = [
    re.compile(rf"{form}(?: stated| given| listed| in it| to me| for me)*", re.IGNORECASE)
    for form in (
        rf".+ {_LACKING} (?:is|are) (?:of no use|no use|no good|useless|worthless|pointless|not useful|a waste of .+)",
        rf"(?:no|nothing|never|skip|ignore|avoid|stop|(?:i )?(?:do not|don't)(?! mind))\b.* {_LACKING}",
        rf"(?:.+ )?(?:must|should|has to|have to|needs? to) {_GIVE} {_DETAIL}",
        rf"(?:.+ )?only .*(?:with|(?:that|which|if it|if they) {_GIVE}) {_DETAIL}",
    )
]
_SUM = re.compile(
    r"\b\d{2,3}(?:k|[,. ]000)\b|\b\d+ (?:an?|per) (?:hour|day|week|month|year)\b|\bfor free\b", re.IGNORECASE
)
_DATE = re.compile(
    r"\b\d{1,2}(?:st|nd|rd|th)\b|\b\d{1,4}[/-]\d{1,2}[/-]\d{1,4}\b|\b(?:today|tomorrow)\b", re.IGNORECASE
)


def demanded(clause: str) -> str:
    """The "salary" of "posts without a salary are useless"."""
    return next((match["detail"].casefold() for form in _DEMANDS if (match := form.fullmatch(clause))), "")


def kinds_named(text: str) -> set[str]:
    return {kind for kind, names in _NAMES.items() if re.search(rf"\b(?:{names})\b", text, re.IGNORECASE)}


def states(text: str, detail: str) -> bool:
    """It takes a figure: "a competitive salary" states none."""
    given = {amount.measure for amount in facts.amounts(text)}
    given |= {"money"} if _SUM.search(text) else set()
    given |= {"date"} if _DATE.search(text) or facts.days(text) or facts.months(text) else set()
    return kinds_named(detail) <= given
