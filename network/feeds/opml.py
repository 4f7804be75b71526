"""Lists of feeds, in and out. Most real OPML is not well-formed, so it is searched rather than parsed."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree import ElementTree

from network.feeds.markup import decode, one_line, refuse_entities
from network.feeds.parsing import MAX_TITLE
from network.refusals import Invalid, TooLarge

MAX_BYTES = 2 * 1024 * 1024
MAX_OUTLINES = 10_000

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_OUTLINE = re.compile(r"<outline(?=\s)", re.IGNORECASE)
_REFERENCE = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")


@dataclass(frozen=True)
class Listed:
    url: str
    name: str = ""
    site: str = ""


def read_opml(data: bytes) -> list[Listed]:
    if len(data) > MAX_BYTES:
        raise TooLarge(f"This file is larger than the limit of {MAX_BYTES:,} bytes.")
    text = _COMMENT.sub("", decode(data))
    head, *outlines = _OUTLINE.split(text)
    refuse_entities(head)
    if "<opml" not in head.lower():
        raise Invalid("This is not an OPML file. Look for “Export” or “OPML” in your feed reader.")
    if "</opml" not in text.lower():
        raise Invalid("This OPML file is cut short. Export it again.")
    if len(outlines) > MAX_OUTLINES:
        raise TooLarge(f"This file has {len(outlines):,} lines of feeds and folders; the limit is {MAX_OUTLINES:,}.")
    listed = [
        Listed(url, one_line(_attribute(outline, "title") or _attribute(outline, "text"), MAX_TITLE))
        for outline in outlines
        if (url := _attribute(outline, "xmlUrl"))
    ]
    if not listed:
        raise Invalid("This OPML file lists no feeds.")
    return listed


def write_opml(feeds: Iterable[Listed]) -> bytes:
    root = ElementTree.Element("opml", version="2.0")
    ElementTree.SubElement(ElementTree.SubElement(root, "head"), "title").text = "Feeds from Lucid"
    body = ElementTree.SubElement(root, "body")
    for feed in feeds:
        outline = ElementTree.SubElement(body, "outline", type="rss", text=feed.name, title=feed.name, xmlUrl=feed.url)
        if feed.site:
            outline.set("htmlUrl", feed.site)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def _attribute(outline: str, name: str) -> str:
    found = re.search(rf"""[\s"']{name}\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", outline, re.IGNORECASE)
    value = next(filter(None, found.groups()), "") if found else ""
    # `html.unescape` alone would turn the "&copy=1" of an address into "©=1".
    return _REFERENCE.sub(lambda reference: html.unescape(reference[0]), value).strip()
