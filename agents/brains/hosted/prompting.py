"""How a step's material is put to the model: instructions from a file, then one JSON document of data."""

import json
import re
from functools import cache
from importlib.resources import files
from itertools import accumulate
from string import Template
from typing import Any

from django.conf import settings
from openai.types.chat import ChatCompletionMessageParam

from agents.brains.materials import Answer, Ask, Lesson, Passage, Reflect, Remark, Review

EARLIER_FINDINGS = 12
OFFERS = 20
FEEDBACK_CHARACTERS = 4_000
JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
# Chat templates mark their turns with such as <|im_end|> and [INST], and some servers honour those inside a message.
TEMPLATE_MARKS = {ord(mark): f"\\u{ord(mark):04x}" for mark in "<["}

Document = dict[str, Any]


class Aliases:
    """Short names for one step's ids: cheaper, harder to miscopy, and no use outside the step."""

    def __init__(self) -> None:
        self._by_kind: dict[str, dict[str, str]] = {}
        self.used: set[str] = set()  # messages that are decided, and offers that are sent

    def name(self, kind: str, real_id: str) -> str:
        known = self._by_kind.setdefault(kind, {})
        return known.setdefault(real_id, f"{kind}{len(known) + 1}")

    def unused(self, kind: str) -> list[str]:
        return [name for name in self._by_kind.get(kind, {}).values() if name not in self.used]

    def resolve(self, kind: str, alias: str) -> str:
        for real_id, name in self._by_kind.get(kind, {}).items():
            if name == alias:
                return real_id
        raise UnknownAlias(", ".join(self.unused(kind)) or "none")


class UnknownAlias(Exception):
    """Its text lists the aliases that would have been right."""


@cache
def _template(name: str) -> Template:
    return Template((files(__package__) / "prompts" / name).read_text(encoding="utf-8"))


def prompt(name: str) -> str:
    return _template(name).substitute(max_message=settings.LUCID_MAX_MESSAGE, max_note=settings.LUCID_MAX_NOTE).strip()


def as_data(document: Document) -> str:
    """JSON in which no text can end its own string, or pass for a chat template's mark."""
    plain = json.dumps(document, ensure_ascii=False)
    return JSON_STRING.sub(lambda string: string[0].translate(TEMPLATE_MARKS), plain)


def opening(step: str, document: Document) -> list[ChatCompletionMessageParam]:
    return [
        {"role": "system", "content": f"{prompt('agent.md')}\n\n{prompt(f'{step}.md')}"},
        {"role": "user", "content": as_data({"step": step} | _filled(document))},
    ]


def show_reflect(material: Reflect) -> Document:
    return {
        "interest": material.interest,
        "knowhow": _knowhow(material.knowhow),
        "note": material.note,
        "remarks": _remarks(material.remarks),
    }


def show_ask(material: Ask) -> Document:
    return {"interest": material.interest, "note": material.note, "last_wording": material.last_wording}


def show_answer(material: Answer, aliases: Aliases) -> Document:
    return {
        "request": {"peer_text": material.request.text},
        "offers": [{"id": aliases.name("o", offer.id), "text": offer.text} for offer in material.offers[:OFFERS]],
    }


def show_review(material: Review, aliases: Aliases) -> Document:
    return {
        "interest": material.interest,
        "note": material.note,
        "knowhow": _knowhow(material.knowhow),
        "private_context": material.private_context,
        "feedback": _remarks(_newest(material.feedback)),
        "earlier_findings": [
            {"id": aliases.name("f", finding.id), "peer_text": finding.text} for finding in _nearest_findings(material)
        ],
        "messages": [
            {"id": aliases.name("m", source.id), "from": aliases.name("p", source.author), "peer_text": source.text}
            | _filled({"written_for_request": source.written_for_request})
            for source in material.sources
        ],
    }


def _nearest_findings(material: Review) -> list[Passage]:
    """Those that a source is likeliest to restate, still oldest first."""

    def nearness(finding: Passage) -> float:
        return max((float(finding.vector @ source.vector) for source in material.sources), default=0)

    kept = sorted(material.findings, key=nearness, reverse=True)[:EARLIER_FINDINGS]
    return [finding for finding in material.findings if finding in kept]


def _newest(feedback: tuple[Remark, ...]) -> tuple[Remark, ...]:
    """The note holds the rest. All of it could outgrow the model's context, and then no review would ever fit."""
    sizes = accumulate(len(one.text) + len(one.finding) for one in reversed(feedback))
    return feedback[-max(sum(size <= FEEDBACK_CHARACTERS for size in sizes), 1) :]


def _remarks(remarks: tuple[Remark, ...]) -> list[Document]:
    return [
        _filled({"text": one.text, "verdict": one.verdict, "about": one.finding and {"peer_text": one.finding}})
        for one in remarks
    ]


def _knowhow(lessons: tuple[Lesson, ...]) -> list[Document]:
    return [{"for": one.description or "everything", "text": one.body} for one in lessons]


def _filled(document: Document) -> Document:
    return {key: value for key, value in document.items() if value}
