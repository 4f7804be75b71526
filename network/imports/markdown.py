"""Turns a Markdown note, with Obsidian's additions, into the text that a person would read."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

NO = ("false", "no", "off", "never", "0")
MAX_PROPERTIES = 10_000
# Properties that steer a program or date the file, and say nothing.
BOOKKEEPING = {"cssclass", "cssclasses", "publish", "share", "permalink", "layout", "draft", "id", "uid", "slug"}
BOOKKEEPING |= {"created", "modified", "updated", "date", "image", "cover", "banner"}
QUERIES = {"dataview", "dataviewjs", "query", "tasks", "base", "mermaid"}

_FRONT_MATTER = re.compile(r"\A[\s\ufeff]*+(?:---|\+\+\+)[ \t]*\n(?=[ \t]*[^\s:=][^\n:=]*+[:=]|#|\n*---|\n+[\w-]+:)")
_FRONT_MATTER_END = re.compile(r"^(?:---|\.\.\.|\+\+\+)[ \t]*$", re.MULTILINE)
# Not left to the YAML parser, so that a mistake elsewhere in the front matter cannot let a private note through.
_PRIVATE = re.compile(rf"""(?<![\w-])share["']?[ \t]*[:=]\s*+(?:- )?["']?(?:{"|".join(NO)})\b""", re.IGNORECASE)
_CODE_OR_COMMENT = re.compile(r"(^[ \t]*+```.*?(?:```|\Z)|`[^`\n]++`)|%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z)", re.S | re.M)
_WIKI_LINK = re.compile(r"(!?)\[\[([^\[\]|\n]*+)(?:\|([^\[\]\n]*+))?\]\]")
_MARKS = re.compile(r"^\[![\w-]+\][+-]? ?|^\[[ xX]\] | \^[\w-]+$|==(?=\S)|(?<=\S)==|\[\^[\w-]+\]:?")
_TAG = re.compile(r"<[^<>]*+>")


def is_marked_private(note: str) -> bool:
    start = re.match(r"[\s\ufeff]*+(?:---|\+\+\+)", note)
    end = start and _FRONT_MATTER_END.search(note, start.end())
    return bool(start and _PRIVATE.search(note, 0, end.start() if end else len(note)))


def readable_text(note: str, *, title: str = "") -> str:
    """`title` is put first unless the note has its own. A note with nothing but a title has no text."""
    properties, body = _front_matter(note)
    tokens = _parser().parse(_CODE_OR_COMMENT.sub(lambda match: match[1] or "", body))
    title = properties.pop("title", "" if tokens and tokens[0].tag == "h1" else title)
    facts = "\n".join(f"{name.capitalize()}: {value}" for name, value in properties.items())
    text = re.sub(r"\n{3,}", "\n\n", "".join(_blocks(tokens))).strip()
    return with_title(f"{text}\n{facts}".strip(), title)


def with_title(text: str, title: str) -> str:
    return text if not text or text.casefold().startswith(title.casefold()) else f"{title}\n{text}"


def _front_matter(note: str) -> tuple[dict[str, str], str]:
    import yaml

    start = _FRONT_MATTER.match(note)
    if not start or not (end := _FRONT_MATTER_END.search(note, start.end())):
        return {}, note
    try:
        # This loader builds only text, lists and mappings.
        given = yaml.load(note[start.end() : end.start()][:MAX_PROPERTIES], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError):
        given = None
    properties: dict[str, str] = {}
    for name, value in given.items() if isinstance(given, dict) else ():
        words = [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str) and one]
        if words and name.lower() not in BOOKKEEPING and len(properties) < 50:
            properties[name.lower()] = _plain(", ".join(dict.fromkeys(words)))
    return properties, note[end.end() :]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": 50}).enable(["table", "strikethrough"])


def _blocks(tokens: "Sequence[Token]") -> Iterator[str]:
    for place, token in enumerate(tokens):
        match token.type:
            case "inline":
                yield "".join(_inline(token.children or [])).strip()
            case "fence" | "code_block" if token.info.strip() not in QUERIES:
                yield f"{token.content}\n"
            case "html_block":
                yield f"{_plain(_TAG.sub('', token.content)).strip()}\n\n"
            case "paragraph_close":
                yield "\n" if token.hidden else "\n\n"
            case "th_close" | "td_close" if tokens[place + 1].type != "tr_close":
                yield ", "
            case "heading_close" | "tr_close" | "table_close" | "bullet_list_close" | "ordered_list_close":
                yield "\n"


def _inline(tokens: "Sequence[Token]") -> Iterator[str]:
    address = ""
    for token in tokens:
        match token.type:
            case "text":
                yield _plain(token.content)
            case "code_inline":
                yield token.content
            case "softbreak" | "hardbreak":
                yield "\n"
            case "html_inline" if token.content.lower().startswith("<br"):
                yield "\n"
            case "link_open":
                address = "" if token.markup == "autolink" else str(token.attrs["href"])
            case "link_close" if address.startswith(("http://", "https://")):
                yield f" ({address})"


def _plain(text: str) -> str:
    return _MARKS.sub(lambda match: match[0] if "://" in text and match[0] == "==" else "", _WIKI_LINK.sub(_wiki, text))


def _wiki(match: re.Match[str]) -> str:
    embedded, target, alias = match.groups()
    page, _, heading = target.rpartition("/")[2].partition("#")
    return "" if embedded else alias or page or heading
