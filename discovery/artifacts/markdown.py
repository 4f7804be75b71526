"""Markdown to HTML that can only be read, and anyone's words to Markdown that can only be words."""

import re
from functools import cache
from typing import TYPE_CHECKING

from django.utils.safestring import SafeString

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
# What starts mark-up anywhere in a line, in CommonMark or in common dialects, and what does so at a line's start.
_INLINE = re.compile(r"[\\`*_\[\]<>&|~#$]")
_OPENING = re.compile(r"^(\d*)([-+=.):])")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f]")


def render(text: str) -> SafeString:
    """No raw HTML, and links only to http(s). A picture is shown as a link to it, so nothing is fetched."""
    parser = _parser()
    tokens = parser.parse(text)
    for token in tokens:
        token.attrs.pop("style", None)
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"  # The page has its own h1.
        for child in token.children or ():
            if child.type == "link_open":
                child.attrSet("rel", "noopener noreferrer nofollow")
    return SafeString(parser.renderer.render(tokens, parser.options, {}))


def literal(text: str) -> str:
    """One line that renders as exactly these words."""
    line = " ".join(_CONTROLS.sub(" ", text).split())
    return _OPENING.sub(r"\1\\\2", _INLINE.sub(r"\\\g<0>", line))


def quoted(text: str) -> str:
    return "\n>\n".join(f"> {line}" for line in map(literal, text.splitlines()) if line)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class WebLinksOnly(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return bool(_WEB_ADDRESS.match(url))

    return WebLinksOnly("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
