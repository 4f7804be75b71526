"""Finds sums of money that are a person's own."""

import re
from collections.abc import Iterator

from network.disclosure.results import Cut
from network.passages import sentence_bounds

MONEY = "money detail"

_AMOUNT = re.compile(
    r"(?:(?:about|around|nearly|over|roughly) )?"
    r"(?:(?:\b[A-Z]{1,2})?[£$€₹¥] ?\d[\d,.]{0,12}(?<![,.])(?:k\b|m\b| (?:million|grand|thousand))?"
    r"|(?<![\w.,])\d[\d,.]{0,12} ?(?:k|grand|pounds|quid|dollars|euros|gbp|usd|eur)\b|(?<![\w.,])\d{2,3},\d{3}\b)",
    re.I,
)
_PAY_OR_DEBT = re.compile(
    r"\b(?:earn(?:s|ed|ing)?|salary|salaries|wages?|income|take.home pay|pay ?(?:rise|cut)|bonus|severance|"
    r"ow(?:e|es|ed|ing)|debts?|overdra\w+|arrears|inherit\w+|net worth)\b",
    re.I,
)
# These are also said of prices and budgets, so they count only beside a large sum.
_WEALTH = re.compile(
    r"\b(?:offer(?:ed)?|signed|hired|base|comp|package|raise|(?:i'?m|is|was|he's|she's|they're|am|be) on|"
    r"(?:i'?m|am) (?:billing|making|clearing)|"
    r"(?:i|he|she) (?:make|makes|made|cleared|get|gets|got)|pa(?:y|ys|id|ying) (?:me|him|her)|(?<!cost )savings|"
    r"saved up|pension|401k|isa|shares|options|equity|payout|settlement|credit cards?|loans?|mortgage|pay"
    r"(?:ing)? off)\b",
    re.I,
)
_HELD_AS = re.compile(r" (?:on|in|of) (?:\w{2,12} )?(?:cards?|debts?|loans?|savings|arrears|shares)\b", re.I)
LARGE_SUM = 5000


def find_sums(text: str) -> Iterator[Cut]:
    """What a person earns, owns or owes. Prices stay."""
    for start, end in sentence_bounds(text):
        for match in _AMOUNT.finditer(text, start, end):
            near = text[max(start, match.start() - 40) : min(end, match.end() + 25)]
            is_price = re.search(
                r"\b(?:for|costs?|charges?|fee|fixed|under|only|budget)(?: is| of| a)? \Z",
                text[max(start, match.start() - 16) : match.start()],
                re.I,
            )
            if not is_price and (
                _PAY_OR_DEBT.search(near)
                or (is_large(match[0]) and _WEALTH.search(text, max(0, match.start() - 100), match.end() + 40))
            ):
                held_as = _HELD_AS.match(text, match.end())
                yield Cut(match.start(), (held_as or match).end(), MONEY)


def is_large(amount: str) -> bool:
    whole = re.sub(r"\D", "", re.sub(r"\.\d\d?(?!\d)", "", amount))
    scale = 1000 if re.search(r"\d ?(?:k|m|grand|thousand|million)\b", amount, re.I) else 1
    return int(whole or 0) * scale >= LARGE_SUM
