"""The tools as the model sees them, and what happens when it calls one."""

import json
import tomllib
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from openai.types.chat import ChatCompletionFunctionToolParam
from pydantic import AfterValidator, BaseModel, Field, ValidationError, model_validator

from agents.brains.hosted.endpoint import Function
from agents.brains.hosted.prompting import Aliases, Document, UnknownAlias, prompt
from agents.brains.hosted.room import Room, at_most
from agents.brains.materials import Lesson
from agents.brains.protocol import OFFERS_PER_MESSAGE, Reason, Result, Tools

NONE = "none"
PHRASE_CHARACTERS = 200


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("text may not hold a NUL character")
    return text.strip()


Text = Annotated[str, AfterValidator(_storable)]


@dataclass(frozen=True)
class Step:
    name: str
    tools: Tools
    aliases: Aliases
    room: Room
    interest: str = ""


@dataclass(frozen=True)
class Response:
    """What the model is told. `fault` names the outcome, should the model fail to recover."""

    document: Document
    fault: str = ""
    out_of_actions: bool = False


class Call(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, arguments: Any) -> Any:
        if isinstance(arguments, dict):
            return {name: value for name, value in arguments.items() if value is not None}
        return arguments

    @abstractmethod
    def run(self, step: Step) -> Response: ...


class ReadMessages(Call):
    def run(self, step: Step) -> Response:
        mail = step.tools.read_available_messages()
        # Only a review's messages can be cited, and only there and in `answer` are they a peer's.
        key = "peer_text" if step.name in ("answer", "review") else "text"
        ids = [{"id": step.aliases.name("m", one.id)} if step.name == "review" else {} for one in mail]
        listed = [named | {"role": one.role, key: one.text} for named, one in zip(ids, mail, strict=True)]
        return Response({"ok": True, "messages": listed})


class UpdateNote(Call):
    text: Text
    lesson: Text = ""
    lesson_for: Text = ""

    def run(self, step: Step) -> Response:
        # A model that leaves the scope out has not said "everywhere", which would be the costlier mistake.
        scope = self.lesson_for or step.interest
        everywhere = scope.casefold() == "everything"
        lessons = [Lesson.about("" if everywhere else scope, self.lesson)] if self.lesson else []
        return _respond(step.tools.update_working_note(text=self.text, lessons=lessons))


class PostRequest(Call):
    text: Text

    def run(self, step: Step) -> Response:
        return _respond(step.tools.post_shared_message(text=self.text))


class PostOffers(Call):
    offer_ids: list[str] = Field(min_length=1, max_length=OFFERS_PER_MESSAGE)

    def run(self, step: Step) -> Response:
        offer_ids = [step.aliases.resolve("o", alias) for alias in dict.fromkeys(self.offer_ids)]
        return _respond(_using(step, self.offer_ids, step.tools.post_shared_message(offer_ids=offer_ids)))


class SendDirect(Call):
    peer_id: str
    text: Text

    def run(self, step: Step) -> Response:
        return _respond(step.tools.send_direct_message(peer_id=step.aliases.resolve("p", self.peer_id), text=self.text))


class ReportFinding(Call):
    # No text of the model's: it has read private context beside peers' words, so a peer could have it
    # write a link that carries the one to the other, or a claim that no source made.
    message_ids: list[str] = Field(min_length=1)
    speaks_to: Text = ""
    restates: str = ""

    def run(self, step: Step) -> Response:
        result = step.tools.report_finding(
            source_ids=[step.aliases.resolve("m", alias) for alias in dict.fromkeys(self.message_ids)],
            speaks_to=self.speaks_to if self.speaks_to in step.interest else "",
            restates="" if self.restates in ("", NONE) else step.aliases.resolve("f", self.restates),
        )
        _using(step, self.message_ids, result)
        if result.ok and result.id:
            return _respond(result, finding_id=step.aliases.name("f", result.id))
        return _respond(result)


class Finish(Call):
    reason: Literal["irrelevant", "only-asking", "nothing-to-share"]

    def run(self, step: Step) -> Response:
        return _respond(step.tools.finish_without_action(reason=Reason(self.reason)))


class Withhold(Call):
    reason: Literal["nothing-to-share"]

    def run(self, step: Step) -> Response:
        return _respond(step.tools.finish_without_action(reason=Reason(self.reason)))


class Dismiss(Call):
    reason: Literal["irrelevant", "only-asking", "ruled-out", "already-known"]
    message_ids: list[str] = []

    def run(self, step: Step) -> Response:
        message_ids = [step.aliases.resolve("m", alias) for alias in dict.fromkeys(self.message_ids)]
        result = step.tools.finish_without_action(reason=Reason(self.reason), message_ids=message_ids)
        return _respond(_using(step, self.message_ids, result))


def offered_calls(step: Step) -> dict[str, type[Call]]:
    finishing: dict[str, type[Call]] = {"ask": Withhold, "review": Dismiss}
    every: dict[str, type[Call]] = {
        "read_available_messages": ReadMessages,
        "update_working_note": UpdateNote,
        "post_shared_message": PostRequest if step.name == "ask" else PostOffers,
        "send_direct_message": SendDirect,
        "report_finding": ReportFinding,
        "finish_without_action": finishing.get(step.name, Finish),
    }
    return {name: every[name] for name in step.tools.offered}


def describe(name: str, call: type[Call], *, aliases: Aliases, room: Room) -> ChatCompletionFunctionToolParam:
    """With the ids and lengths that fit now, which a server that follows a grammar holds the model to."""
    words = tomllib.loads(prompt("tools.toml"))[call.__name__]
    schema, bounds = call.model_json_schema(), _bounds(aliases, room)
    properties = {
        field: {key: value for key, value in shape.items() if key not in ("title", "default")}
        | bounds.get(field, {})
        | {"description": words[field]}
        for field, shape in schema["properties"].items()
        if field != "restates" or aliases.unused("f")
    }
    parameters = {"type": "object", "properties": properties, "required": schema.get("required", [])}
    return {"type": "function", "function": {"name": name, "description": words["purpose"], "parameters": parameters}}


def _bounds(aliases: Aliases, room: Room) -> dict[str, Document]:
    def some_of(ids: list[str], most: int) -> Document:
        return {"items": {"type": "string", "enum": ids}, "maxItems": min(most, len(ids))} if ids else {}

    messages = aliases.unused("m")
    return {
        "text": at_most(room.characters),
        "lesson": at_most(room.characters),
        "lesson_for": at_most(PHRASE_CHARACTERS),
        "speaks_to": at_most(PHRASE_CHARACTERS),
        "offer_ids": some_of(aliases.unused("o"), OFFERS_PER_MESSAGE),
        "message_ids": some_of(messages, len(messages)),
        # Some models fill in every argument, so one of the values has to mean "no".
        "restates": {"enum": [NONE, *aliases.unused("f")]},
    }


def arguments_of(function: Function) -> str:
    arguments = function.arguments or "{}"
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def run_call(function: Function, step: Step) -> Response:
    offered = offered_calls(step)
    if function.name not in offered:
        return _refuse("unknown-tool", f"There is no such tool here. Use one of: {', '.join(offered)}.")
    try:
        call = offered[function.name].model_validate_json(arguments_of(function))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, one['loc'])) or 'arguments'}: {one['msg']}" for one in error.errors()[:3])
        return _refuse("malformed-tool-call", "; ".join(faults))
    # Measured as it came, since the cut may have left a blank at the end.
    if "text" in type(call).model_fields and len(json.loads(arguments_of(function))["text"]) == step.room.characters:
        return _refuse("cut-off", "The text reached its limit and was cut short. Write a much shorter one.")
    try:
        return call.run(step)
    except UnknownAlias as known:
        return _refuse("malformed-tool-call", f"There is no such id. The ids that fit there: {known}.")


def _using(step: Step, aliases: Sequence[str], result: Result) -> Result:
    if result.ok:
        step.aliases.used.update(aliases)
    return result


def _refuse(fault: str, detail: str) -> Response:
    return Response({"ok": False, "detail": detail}, fault)


def _respond(result: Result, **more: str) -> Response:
    document = {"ok": result.ok} | ({"detail": result.detail} if result.detail else {}) | more
    return Response(document, "" if result.ok else "tool-refused", result.out_of_actions)
