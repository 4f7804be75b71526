"""From the bytes and markup of other people's files to plain text and safe links."""

import codecs
import re
from contextlib import suppress
from html.parser import HTMLParser
from urllib.parse import quote, urljoin, urlsplit

from network.refusals import Invalid

# Only the start of an article is kept, and some malformed HTML takes quadratic time.
MAX_HTML = 20_000
MAX_LINK = 2_000

_DECLARED = re.compile(rb"""(?:encoding|charset)\s*=\s*["']?([\w.-]+)""", re.IGNORECASE)
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_ENTITY = re.compile(r"<!ENTITY\s+[^%\s]", re.IGNORECASE)
_HIDDEN = {"script", "style", "figcaption", "svg", "template"}
_INLINE = {"a", "abbr", "b", "cite", "code", "em", "i", "mark", "q", "s", "small", "span", "strong", "sub", "sup", "u"}


def decode(data: bytes, *, charset: str = "") -> str:
    """Declarations are often wrong, so the bytes speak first. As in a browser, the last resort is Windows-1252."""
    for wide in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if data.startswith(tuple(first.encode(wide) for first in "\ufeff<{\r\n ")):
            return data.decode(wide, "replace").lstrip("\ufeff")
    text = data.decode("utf-8-sig", "replace")
    damaged = text.count("\ufffd")
    if damaged * 4 <= len(text) - len(text.encode("ascii", "ignore")):
        return text
    for name in (charset, *(name.decode() for name in _DECLARED.findall(data[:1024]))):
        with suppress(LookupError, ValueError):
            if not codecs.lookup(name).name.startswith(("utf", "punycode")) and not _is_latin_1(name):
                return data.decode(name)
    return data.decode("cp1252", "replace")


def _is_latin_1(name: str) -> bool:
    """What is declared as Latin-1 is nearly always Windows-1252, with its curly quotes."""
    return codecs.lookup(name).name == "iso8859-1"


def refuse_entities(prologue: str) -> None:
    """A few declared entities can expand to gigabytes, or name a file on this server."""
    if _ENTITY.search(prologue):
        raise Invalid("This file declares XML entities, which Lucid does not read.")


def one_line(text: str, limit: int) -> str:
    line = " ".join(_UNSTORABLE.sub("", text[:MAX_HTML]).split())
    return line if len(line) <= limit else line[: limit - 1].rsplit(" ", 1)[0] + "…"


def plain_text(html: str) -> str:
    reader = _TextReader()
    with suppress(AssertionError):  # how the parser meets an unknown `<![`
        reader.feed(html[:MAX_HTML] + "\n")
        if "<" not in reader.rawdata:
            reader.close()
    return "".join(reader.parts)


def web_link(link: str, *, base: str) -> str:
    """An absolute http(s) address, or nothing. It never inherits the password in a feed's own address."""
    try:
        home = urlsplit(base)
        home = home._replace(netloc=home.netloc.rpartition("@")[2], query="")
        joined = quote(urljoin(home.geturl(), link.strip()), safe="%/:?#[]@!$&'()*+,;=~")
        parts = urlsplit(joined)
    except ValueError:
        return ""
    usable = link.strip() and parts.scheme in ("http", "https") and parts.hostname and len(joined) <= MAX_LINK
    return joined if usable else ""


class _TextReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._hidden_by = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _HIDDEN and not self._hidden_by:
            self._hidden_by = tag
        if tag not in _INLINE:
            self.parts.append(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden_by:
            self._hidden_by = ""
        if tag not in _INLINE:
            self.parts.append(" ")

    def handle_data(self, data: str) -> None:
        if not self._hidden_by:
            self.parts.append(data)
