"""Where a site's page says that its feed is, and where sites usually keep one."""

import re
from contextlib import suppress
from html.parser import HTMLParser
from urllib.parse import urljoin

from network.feeds.markup import web_link

MOST_ANNOUNCED = 3
_TYPES = {f"application/{name}" for name in ("rss+xml", "atom+xml", "rdf+xml", "feed+json")}
_USUAL = ("feed", "/feed", "/feed.xml", "/rss.xml", "/atom.xml", "/index.xml", "/feed.json")
_TAG = re.compile(r"<(?:link|base)\s[^<>]{1,2500}>", re.IGNORECASE)


def likely_feeds(html: str, *, url: str) -> list[str]:
    """The likeliest first."""
    reader = _LinkReader(url)
    for tag in _TAG.findall(html)[:500]:
        with suppress(ValueError):
            reader.feed(tag)
        reader.reset()
    announced = [link for _, link in sorted(reader.found, key=lambda pair: pair[0]) if link][:MOST_ANNOUNCED]
    return list(dict.fromkeys(announced or (urljoin(url, path) for path in _USUAL)))


class _LinkReader(HTMLParser):
    def __init__(self, base: str) -> None:
        super().__init__()
        self._base = base
        self.found: list[tuple[bool, str]] = []  # whether it is for comments, and its address

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        link = web_link(values.get("href", ""), base=self._base)
        kind, title = values.get("type", "").lower().split(";")[0].strip(), values.get("title", "").lower()
        if tag == "base":
            self._base = link or self._base
        # WordPress announces its API as plain JSON too.
        elif "alternate" in values.get("rel", "").lower().split() and (
            kind in _TYPES or (kind == "application/json" and "feed" in link + title)
        ):
            self.found.append(("comments" in link + title, link))
