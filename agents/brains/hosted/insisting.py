"""Tool calls from a model that wrote prose instead.

llama.cpp lets a model write on for ever before a "required" call, and Ollama ignores the requirement. Both hold a
model to a response format from its first token, so the same calls are asked for again as one JSON document.
"""

import json
from dataclasses import replace

from pydantic import BaseModel, ValidationError

from agents.brains.hosted.drafts import WRAPPING
from agents.brains.hosted.endpoint import OUTPUT_TOKENS, Function, Messages, Question, ToolCall, ToolList, Turn
from agents.brains.hosted.prompting import prompt
from agents.brains.hosted.room import Room


class Written(BaseModel):
    calls: list[Function]


def insist(messages: Messages, tools: ToolList, *, room: Room) -> Question:
    functions = [tool["function"] for tool in tools]
    shapes = [
        _exactly(name={"type": "string", "enum": [one["name"]]}, arguments=one["parameters"]) for one in functions
    ]
    schema = _exactly(calls={"type": "array", "items": {"anyOf": shapes}, "minItems": 1, "maxItems": room.calls})
    # A server enforces a format without showing it to the model.
    listed = "\n".join(json.dumps(one, ensure_ascii=False) for one in functions)
    first, *rest = messages
    return Question(
        [{"role": "system", "content": f"{first['content']}\n\n{prompt('call_a_tool.md')}\n\n{listed}"}, *rest],
        # Not strict, in which OpenAI allows no optional argument.
        format={"type": "json_schema", "json_schema": {"name": "calls", "schema": schema}},
        # The format bounds the answer now, and what used up the last limit may have been hidden reasoning.
        tokens=room.tokens + OUTPUT_TOKENS,
    )


def with_written_calls(turn: Turn) -> Turn:
    try:
        written = Written.model_validate_json(WRAPPING.sub("", turn.text))
    except ValidationError:
        return turn
    return replace(turn, calls=[ToolCall(function=function) for function in written.calls])


def _exactly(**properties: object) -> dict[str, object]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
