"""What makes two entries the same article, in one feed or in two: they share a mark."""

import hashlib
import re
from collections import Counter
from urllib.parse import unquote, urlsplit

from network.feeds.parsing import Item

# Shorter words than these, such as "Comments" or "Weekly update", are used again for other articles.
DISTINCTIVE = 80
_TRACKING = re.compile(r"(?:utm_\w+|mc_\w+|at_\w+|ref|source|src|from|rss|fbclid|gclid|cmp|ncid|partner)(?:=|$)", re.I)
_WORLDWIDE_ID = ("http://", "https://", "tag:", "urn:")


def mark_items(items: list[Item], *, feed_id: int) -> list[list[int]]:
    """What several different items of one document have in common, such as a podcast's home page, marks none."""
    clues = {item: _clues(item, feed_id) for item in items}
    bearers = Counter(clue for _, clue in {(item.text, clue) for item in items for clue in clues[item]})
    return [
        sorted({_digest(clue) for clue in clues[item] if bearers[clue] <= (2 if clue[0] == "retitled" else 1)})
        for item in items
    ]


def _clues(item: Item, feed_id: int) -> list[tuple[str, ...]]:
    page, fragment = _page(item.link)
    summary, text = _folded(item.summary), _folded(item.text)
    clues: list[tuple[str, ...]] = [("whole", page or str(feed_id), fragment, text)]
    if item.id:
        clues.append(("id", "" if item.id.startswith(_WORLDWIDE_ID) else str(feed_id), item.id))
    if "/" in page or "?" in page:
        clues += [("page", page), ("place", page, fragment)]
        if summary:
            clues.append(("retitled", page, fragment, summary))
    if len(summary) >= DISTINCTIVE:
        clues.append(("summary", summary))
    if len(text) >= DISTINCTIVE:
        clues.append(("text", text))
    return clues


def _page(link: str) -> tuple[str, str]:
    parts = urlsplit(link)
    query = "&".join(sorted(pair for pair in parts.query.split("&") if pair and not _TRACKING.match(pair)))
    page = parts.netloc.lower().removeprefix("www.") + unquote(parts.path).rstrip("/")
    return f"{page}?{query}" if query else page, parts.fragment


def _folded(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold())) or text


def _digest(clue: tuple[str, ...]) -> int:
    return int.from_bytes(hashlib.blake2b(ascii(clue).encode(), digest_size=8).digest(), signed=True)
