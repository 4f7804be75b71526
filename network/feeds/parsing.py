"""Reads RSS, Atom, RDF and JSON Feed into one shape."""

import html
import io
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from network.feeds.markup import one_line, plain_text, refuse_entities, web_link
from network.refusals import Invalid, TooLarge

MAX_ITEMS = 10_000
MAX_ELEMENTS = 400_000
KEPT_ITEMS = 500
MAX_TITLE = 200
MAX_SUMMARY = 450
MAX_PROLOGUE = 65_536
NO_FEED = "There is no RSS, Atom or JSON feed at this address."
CUT_SHORT = "This feed is cut short or damaged, so it cannot be read."

_ROOT = re.compile(r"<(!doctype html|html|rss|(?:\w+:)?(?:feed|rdf))[\s>]", re.IGNORECASE)
_ITEM = re.compile(r"<(?:item|entry)[\s>]")
_SENTENCES = re.compile(r".*[.!。](?=\s)")


class NotAFeed(Invalid):
    """It may be a page that leads to one."""


@dataclass(frozen=True)
class Item:
    id: str
    title: str
    link: str
    summary: str
    published_at: datetime | None

    @property
    def text(self) -> str:
        # A short post's title is often its own first words.
        repeats = self.summary.startswith(self.title.rstrip(".…"))
        return self.summary if repeats else f"{self.title}\n{self.summary}".strip()


@dataclass(frozen=True)
class Document:
    title: str
    site: str
    items: list[Item]  # newest first


def parse_feed(text: str, *, url: str) -> Document:
    title, site, items = _read_json(text, url) if text.lstrip().startswith("{") else _read_xml(text, url)
    undated = datetime.min.replace(tzinfo=UTC)
    items = sorted((item for item in items if item.text), key=lambda item: item.published_at or undated, reverse=True)
    return Document(one_line(title, MAX_TITLE), web_link(site, base=url), items[:KEPT_ITEMS])


def _read_xml(text: str, url: str) -> tuple[str, str, list[Item]]:
    import feedparser  # type: ignore[import-untyped]

    root = _ROOT.search(text[:MAX_PROLOGUE])
    if root is None or root[1].lower().endswith("html"):
        raise NotAFeed(NO_FEED)
    refuse_entities(text[: root.start()])
    # Without its prologue, nothing in the document can be expanded or fetched.
    text = text[root.start() :]
    _check_count(len(_ITEM.findall(text)))
    if text.count("<") > MAX_ELEMENTS:
        raise TooLarge(f"This feed has more than the limit of {MAX_ELEMENTS:,} tags.")
    if f"</{root[1]}".lower() not in text[-MAX_PROLOGUE:].lower():
        raise Invalid(CUT_SHORT)
    try:
        # Given bytes instead of a stream, feedparser would try them as a file's name.
        stream = io.BytesIO(text.encode(errors="replace"))
        parsed = feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)
    except Exception as error:  # its lenient parser fails in many ways
        raise Invalid(CUT_SHORT) from error
    if parsed.bozo and not parsed.entries and _ITEM.search(text):
        raise Invalid(CUT_SHORT)
    return (
        _words(parsed.feed.get("title_detail")),
        parsed.feed.get("link", ""),
        [_xml_item(e, url) for e in parsed.entries],
    )


def _xml_item(entry: Any, url: str) -> Item:
    # feedparser warns when its own lookup falls back from one date to the other.
    fields, published_at = dict(dict.items(entry)), None
    with suppress(KeyError, TypeError, ValueError):
        year, month, day, hour, minute, second, *_ = entry.get("published_parsed") or fields["updated_parsed"]
        published_at = datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    link = entry.get("feedburner_origlink") or entry.get("link", "")
    # An id that stands in for a missing link is not relative to anything.
    if link == entry.get("id") and "/" not in link:
        link = ""
    bodies = [_words(entry.get("summary_detail")), *map(_words, entry.get("content", [])[:1])]
    return _item(entry.get("id", ""), _words(entry.get("title_detail")), web_link(link, base=url), bodies, published_at)


def _words(detail: Any) -> str:
    if not detail:
        return ""
    return plain_text(detail["value"]) if "html" in detail["type"] else str(detail["value"])


def _read_json(text: str, url: str) -> tuple[str, str, list[Item]]:
    try:
        feed = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise Invalid(f"{CUT_SHORT} Its JSON goes wrong at line {error.lineno}, column {error.colno}.") from None
    except (ValueError, RecursionError):
        raise Invalid(CUT_SHORT) from None
    if not isinstance(feed.get("items"), list) or not ("jsonfeed.org" in _field(feed, "version") or "title" in feed):
        raise NotAFeed(NO_FEED)
    _check_count(len(feed["items"]))
    items = [_json_item(item, url) for item in feed["items"] if isinstance(item, dict)]
    return _field(feed, "title"), _field(feed, "home_page_url"), items


def _json_item(item: dict[str, Any], url: str) -> Item:
    published_at = None
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(_field(item, "date_published") or _field(item, "date_modified"))
        published_at = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    link = web_link(_field(item, "url") or _field(item, "external_url"), base=url)
    bodies = [_field(item, "summary"), _field(item, "content_text") or plain_text(_field(item, "content_html"))]
    return _item(_field(item, "id"), html.unescape(_field(item, "title")[:MAX_PROLOGUE]), link, bodies, published_at)


def _field(values: dict[str, Any], name: str) -> str:
    return str(values[name]) if isinstance(values.get(name), str | int) else ""


def _item(id: str, title: str, link: str, bodies: list[str], published_at: datetime | None) -> Item:
    """The publisher's summary serves unless it is only a teaser."""
    lines = [one_line(body, MAX_SUMMARY) for body in bodies]
    summary = lines[0] if len(lines[0]) >= MAX_SUMMARY // 4 else max(lines, key=len)
    whole = _SENTENCES.match(summary)
    if summary.endswith("…") and whole and whole.end() >= MAX_SUMMARY // 2:
        summary = whole[0]
    # Programs write the years 1 and 9999 for "unknown", and those overflow in some time zones.
    plausible = published_at is not None and 1970 < published_at.year < 2200
    return Item(id.strip(), one_line(title, MAX_TITLE), link, summary, published_at if plausible else None)


def _check_count(items: int) -> None:
    if items > MAX_ITEMS:
        raise TooLarge(f"This feed has {items:,} entries; the limit is {MAX_ITEMS:,}.")
