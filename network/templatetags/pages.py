"""How users' words, dates and the navigation are shown."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any

from django import template
from django.template import Context
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from network.disclosure import Removal
from network.models import User
from network.pages.sharing import who_may_see
from network.projections.outbox import held_messages

register = template.Library()
register.filter(who_may_see)

# Direction marks end a link, because they could make its address read as another.
_LINK = re.compile(r"\bhttps?://[^\s<>\"“”\u200e\u200f\u202a-\u202e\u2066-\u2069]+", re.IGNORECASE)
_BRACKETS = {")": "(", "]": "["}


@register.filter
def linked(text: str) -> SafeString:
    """Escapes the text, and makes links of its http and https addresses only."""
    parts, done = [], 0
    for match in _LINK.finditer(text):
        address = _without_closing_punctuation(match[0])
        if address.partition("://")[2]:
            link = format_html('<a href="{0}" rel="nofollow noopener noreferrer ugc">{0}</a>', address)
            parts += [escape(text[done : match.start()]), link]
            done = match.start() + len(address)
    return mark_safe("".join([*parts, escape(text[done:])]))


def _without_closing_punctuation(address: str) -> str:
    unopened = {closing: address.count(closing) - address.count(opening) for closing, opening in _BRACKETS.items()}
    end = len(address)
    while (last := address[end - 1]) in ".,;:!?'’…" or unopened.get(last, 0) > 0:
        unopened[last] = unopened.get(last, 0) - 1
        end -= 1
    return address[:end]


@register.filter
def marked(text: str, removed: Iterable[Removal | Mapping[str, str]]) -> SafeString:
    """The author's own text, with what the gate removed struck through."""
    removals = [one if isinstance(one, Removal) else Removal(**one) for one in removed]
    kinds = {removal.text: removal.kind for removal in removals if removal.text.strip()}
    if not kinds:
        return linked(text)
    longest_first = sorted(kinds, key=len, reverse=True)
    pieces = re.split(f"({'|'.join(map(_as_whole_words, longest_first))})", text)
    return mark_safe(
        "".join(
            format_html('<del title="Removed: {}">{}</del>', kinds[piece], piece) if place % 2 else linked(piece)
            for place, piece in enumerate(pieces)
        )
    )


def _as_whole_words(text: str) -> str:
    before = "(?<![A-Za-z])" if text[0].isalpha() else ""
    after = "(?![A-Za-z])" if text[-1].isalpha() else ""
    return before + re.escape(text) + after


@register.filter
def when(moment: datetime) -> SafeString:
    """In the reader's time zone, and as briefly as is clear."""
    local, now = timezone.localtime(moment), timezone.localtime()
    days = {0: "today", 1: "yesterday", -1: "tomorrow"}
    if timedelta(0) <= now - local < timedelta(minutes=1):
        words = "just now"
    elif day := days.get((now.date() - local.date()).days):
        words = f"{day} at {local:%H:%M}"
    else:
        words = dateformat.format(local, "j M" if local.year == now.year else "j M Y")
    exactly = dateformat.format(local, "l j F Y, H:i T")
    return format_html('<time datetime="{}" title="{}">{}</time>', local.isoformat(timespec="seconds"), exactly, words)


@register.inclusion_tag("parts/nav_link.html", takes_context=True)
def nav_link(context: Context, route: str, label: str, count: int = 0) -> dict[str, Any]:
    address = reverse(route)
    return {"address": address, "label": label, "count": count, "current": context["request"].path == address}


@register.simple_tag
def held_count(user: User) -> int:
    return held_messages(viewer=user).count()
