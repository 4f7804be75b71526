"""Noticing that absorbed problems keep circling one theme. Nothing leaves until the user asks about it."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from textwrap import shorten

from django.db.models.functions import Left
from django.utils import timezone

from discovery.dreams.models import Entry
from discovery.dreams.words import terms
from network.mailboxes import acting_as
from network.models import User
from network.texts import clean_line

RECENT = timedelta(days=30)
PROBLEMS, OPENING = 24, 500
# A theme is in at least this many problems, and in this share of the recent ones.
FEWEST, SHARE = 3, 0.25
THEME_WORDS, EXAMPLE = 3, 300


@dataclass(frozen=True)
class Theme:
    term: str
    words: str
    problems: int
    interest: str


def recurring_theme(*, viewer: User) -> Theme | None:
    recent = viewer.absorbed.filter(type=Entry.Type.PROBLEM, created_at__gt=timezone.now() - RECENT)
    openings = list(recent.order_by("-created_at").values_list(Left("content", OPENING), flat=True)[:PROBLEMS])
    needed = max(FEWEST, SHARE * len(openings))
    if len(openings) < needed:
        return None
    dismissed = set(viewer.dismissed_themes.values_list("term", flat=True))
    asked = [set(terms(text)) for text in viewer.interests.values_list("text", flat=True)]
    problems = [(text, own) for text in openings if dismissed.isdisjoint(own := terms(text))]
    while (commonest := _counts(problems).most_common(1)) and commonest[0][1] >= needed:
        term = commonest[0][0]
        circling = [(text, own) for text, own in problems if term in own]
        shared = [one for one, count in _counts(circling).most_common(THEME_WORDS) if count * 2 > len(circling)]
        if not any(2 * len(interest.intersection(shared)) > len(shared) for interest in asked):
            return _theme(term, shared, circling)
        problems = [(text, own) for text, own in problems if term not in own]
    return None


def dismiss_theme(*, user: User, term: str) -> None:
    term = clean_line(term, field="term")
    with acting_as(user):
        user.dismissed_themes.get_or_create(term=term)


def _counts(problems: list[tuple[str, dict[str, str]]]) -> Counter[str]:
    return Counter(term for _, own in problems for term in own)


def _theme(term: str, shared: list[str], circling: list[tuple[str, dict[str, str]]]) -> Theme:
    words = ", ".join(next(own[one] for _, own in circling if one in own) for one in shared)
    example = shorten(circling[0][0], EXAMPLE, placeholder="…")
    return Theme(term, words, len(circling), f"I am looking for help with a recurring problem ({words}). {example}")
