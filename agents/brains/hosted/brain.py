"""The tool-calling loop. Each step is a conversation of its own, which ends with the step."""

import json
from contextlib import suppress
from dataclasses import replace

from django.conf import settings
from openai.types.chat import ChatCompletionMessageParam

from agents.brains.hosted import prompting
from agents.brains.hosted.allowance import Allowance
from agents.brains.hosted.calls import Step, arguments_of, describe, offered_calls, run_call
from agents.brains.hosted.drafts import draft_format, draft_room, read_draft
from agents.brains.hosted.endpoint import OUTPUT_TOKENS, Doubt, Function, Question, Turn, put
from agents.brains.hosted.insisting import insist, with_written_calls
from agents.brains.hosted.prompting import Aliases, Document, as_data, opening, prompt
from agents.brains.hosted.room import Room
from agents.brains.materials import Answer, Ask, Prepare, Reflect, Review
from agents.brains.protocol import BrainError, Outage, Tools, Usage

FAULTS_IN_A_ROW = 3
TOOL_CALLS_PER_TURN = 64
ECHOED_CHARACTERS = 200  # a small model that is shown all of its ramble goes on with it
READ = "read_available_messages"


class HostedBrain:
    def __init__(self, *, tokens_left: int) -> None:
        self.usage = Usage()
        self._allowance = Allowance(self.usage, tokens_left=tokens_left)

    def reflect(self, material: Reflect, tools: Tools) -> None:
        remarks = (one.text + one.finding for one in material.remarks)
        room = Room.to_reword(material.interest, material.note, *remarks, limit=settings.LUCID_MAX_NOTE)
        self._work(Step("reflect", tools, Aliases(), room, material.interest), prompting.show_reflect(material))

    def ask(self, material: Ask, tools: Tools) -> None:
        limit = max(settings.LUCID_MAX_MESSAGE, len(material.last_wording))
        room = Room.to_reword(material.interest, material.note, material.last_wording, limit=limit)
        self._work(Step("ask", tools, Aliases(), room), prompting.show_ask(material))

    def answer(self, material: Answer, tools: Tools) -> None:
        step = Step("answer", tools, Aliases(), Room(calls=2))
        self._work(step, prompting.show_answer(material, step.aliases))

    def review(self, material: Review, tools: Tools) -> None:
        step = Step("review", tools, Aliases(), Room(calls=len(material.sources)), material.interest)
        self._work(step, prompting.show_review(material, step.aliases))

    def prepare(self, material: Prepare) -> list[str]:
        self._allowance.require_room(calls=len(material.passages))
        # One conversation for each passage, so that none can be skipped or lend its words to another's offer.
        drafts = [self._draft(passage) for passage in material.passages]
        self._allowance.has_finished_step = True
        return drafts

    def _draft(self, passage: str) -> str:
        messages = opening("prepare", {"passage": passage})
        tokens = draft_room(passage).tokens
        for _ in range(min(FAULTS_IN_A_ROW, settings.LUCID_STEP_CALLS)):
            # A long input has more passages than a wake has calls, and could otherwise never be prepared.
            self._allowance.require_call(may_overrun_calls=True)
            turn = self._call(Question(messages, format=draft_format(passage), tokens=tokens))
            offer, fault = ("", turn.fault) if turn.fault else read_draft(turn.text, passage)
            if not fault:
                return offer
            if turn.fault:
                tokens += OUTPUT_TOKENS
            messages += [_said(turn), {"role": "user", "content": prompt("prepare_again.md")}]
        raise BrainError(fault)

    def _work(self, step: Step, document: Document) -> None:
        messages = opening(step.name, document)
        on_offer = offered_calls(step)
        calls = faults = 0
        is_out_of_actions = is_insisting = False
        while not (step.tools.finished or is_out_of_actions):
            if calls == settings.LUCID_STEP_CALLS:
                raise BrainError("too-many-calls")
            self._allowance.require_call()
            tools = [describe(name, call, aliases=step.aliases, room=step.room) for name, call in on_offer.items()]
            if is_insisting:
                turn = with_written_calls(self._call(insist(messages, tools, room=step.room)))
            else:
                turn = self._call(Question(messages, tools, tokens=step.room.tokens, is_one_call=step.room.calls == 1))
            calls += 1
            if turn.calls and not turn.fault:
                fault, is_out_of_actions = _run_turn(turn, step, messages)
            else:
                fault, is_insisting = turn.fault or "no-tool-call", True
            # Reading again would show the same, and a weak model does it until the step's calls run out.
            if is_insisting or any(call.function.name == READ for call in turn.calls):
                on_offer.pop(READ, None)
            faults = faults + 1 if fault else 0
            if faults == FAULTS_IN_A_ROW:
                raise BrainError(fault)
        self._allowance.has_finished_step = True

    def _call(self, question: Question) -> Turn:
        """The turn's fault, if it has one, is a cut-off."""
        try:
            turn = self._put(question)
        except Doubt as doubt:
            self._probe(question)
            raise BrainError(doubt.failure) from None
        if turn.fault == "refused":
            raise BrainError(turn.fault)
        return turn

    def _probe(self, failed: Question) -> None:
        """Raise an outage unless the endpoint answers the same kind of call without the mail."""
        messages: list[ChatCompletionMessageParam] = [
            {"role": "system", "content": prompt("probe.md")},
            {"role": "user", "content": as_data({"step": "probe"})},
        ]
        try:
            self._put(replace(failed, messages=messages, is_probe=True))
        except BrainError as error:
            # An objection to so short an answer is an answer too.
            if isinstance(error, Outage):
                raise

    def _put(self, question: Question) -> Turn:
        self.usage.model_calls += 1
        turn = put(question)
        self.usage.tokens += turn.tokens
        return turn


def _run_turn(turn: Turn, step: Step, messages: list[ChatCompletionMessageParam]) -> tuple[str, bool]:
    """Run the calls and add them to `messages`. Returns a fault if all of them failed, and whether to stop."""
    calls: dict[str, Function] = {}
    for number, call in enumerate(turn.calls[:TOOL_CALLS_PER_TURN]):
        # Some servers give no id, or the same one to every call.
        calls[call.id if call.id and call.id not in calls else f"call{len(messages):03}{number:02}"] = call.function
    messages.append(
        {
            "role": "assistant",
            "content": "",
            "tool_calls": [
                {"id": call_id, "type": "function", "function": {"name": call.name, "arguments": _echo(call)}}
                for call_id, call in calls.items()
            ],
        }
    )
    faults = []
    # Finishing comes last, or it would dismiss what a later call of the same turn reports.
    for call_id, function in sorted(calls.items(), key=lambda call: call[1].name == "finish_without_action"):
        response = run_call(function, step)
        if response.out_of_actions:
            return "", True
        messages.append({"role": "tool", "tool_call_id": call_id, "content": as_data(response.document)})
        faults.append(response.fault)
    return faults[-1] if all(faults) else "", False


def _echo(function: Function) -> str:
    """Servers parse the history's arguments again, and refuse the whole conversation over broken ones."""
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(arguments_of(function)), dict):
            return arguments_of(function)
    return "{}"


def _said(turn: Turn) -> ChatCompletionMessageParam:
    return {"role": "assistant", "content": turn.text[:ECHOED_CHARACTERS] or "…"}
