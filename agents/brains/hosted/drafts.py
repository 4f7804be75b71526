"""Checks a draft offer, which will travel under its author's name and so must say only what they said."""

import re

from django.conf import settings
from openai.types.shared_params import ResponseFormatJSONSchema
from pydantic import BaseModel, ValidationError

from agents.brains.hosted.calls import Text
from agents.brains.hosted.room import Room, at_most

WRAPPING = re.compile(r"\A\s*(<think>.*?</think>)?\s*(```(json)?)?|```\s*\Z", re.DOTALL)
LINK_OR_FIGURE = re.compile(r"(?:https?://|www\.)\S*[\w/]|\d+(?:[.,:]\d+)*")
# The share of a draft's runs of characters that must be in its passage. Characters, as not every script has words.
OWN_WORDS = 0.75
RUN = 4


class Draft(BaseModel):
    offer: Text | None


def draft_room(passage: str) -> Room:
    return Room.to_reword(passage, limit=max(settings.LUCID_MAX_MESSAGE, len(passage)))


def draft_format(passage: str) -> ResponseFormatJSONSchema:
    schema = {
        "type": "object",
        "properties": {"offer": {"type": "string"} | at_most(draft_room(passage).characters)},
        "required": ["offer"],
        "additionalProperties": False,
    }
    return {"type": "json_schema", "json_schema": {"name": "offer", "strict": True, "schema": schema}}


def read_draft(answer: str, passage: str) -> tuple[str, str]:
    """The offer in a model's answer, or else the name of what is wrong with it."""
    try:
        offer = Draft.model_validate_json(WRAPPING.sub("", answer)).offer or ""
    except ValidationError:
        return "", "malformed-answer"
    if len(offer) >= draft_room(passage).characters:
        return "", "malformed-answer"
    if offer in passage:
        return offer, ""
    runs = _runs(offer)
    has_new_facts = not set(LINK_OR_FIGURE.findall(offer)) <= set(LINK_OR_FIGURE.findall(passage))
    if has_new_facts or not runs or len(runs & _runs(passage)) < OWN_WORDS * len(runs):
        return "", "invented-words"
    return offer, ""


def _runs(text: str) -> set[str]:
    plain = " ".join(re.findall(r"\w+", text.casefold()))
    return {plain[start : start + RUN] for start in range(len(plain) - RUN + 1)}
