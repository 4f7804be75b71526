"""The tool-calling loop. Each step is a conversation of its own, which ends with the step."""

import json
from contextlib import suppress

from django.conf import settings
from openai.types.chat import ChatCompletionMessageParam

from agents.brains.hosted import prompting
from agents.brains.hosted.allowance import Allowance
from agents.brains.hosted.calls import Step, arguments_of, describe, offered_calls, run_call
from agents.brains.hosted.drafts import read_draft
from agents.brains.hosted.endpoint import Function, ToolList, Turn, complete
from agents.brains.hosted.prompting import Aliases, Document, as_data, opening, prompt
from agents.brains.materials import Answer, Ask, Prepare, Reflect, Review
from agents.brains.protocol import BrainError, Tools, Usage

FAULTS_IN_A_ROW = 3
TOOL_CALLS_PER_TURN = 64


class HostedBrain:
    def __init__(self, *, tokens_left: int) -> None:
        self.usage = Usage()
        self._allowance = Allowance(self.usage, tokens_left=tokens_left)

    def reflect(self, material: Reflect, tools: Tools) -> None:
        self._work(Step("reflect", tools, Aliases(), material.interest), prompting.show_reflect(material))

    def ask(self, material: Ask, tools: Tools) -> None:
        self._work(Step("ask", tools, Aliases()), prompting.show_ask(material))

    def answer(self, material: Answer, tools: Tools) -> None:
        step = Step("answer", tools, Aliases())
        self._work(step, prompting.show_answer(material, step.aliases))

    def review(self, material: Review, tools: Tools) -> None:
        step = Step("review", tools, Aliases(), material.interest)
        self._work(step, prompting.show_review(material, step.aliases))

    def prepare(self, material: Prepare) -> list[str]:
        self._allowance.require_room(calls=len(material.passages))
        # One conversation for each passage, so that none can be skipped or lend its words to another's offer.
        drafts = [self._draft(passage) for passage in material.passages]
        self._allowance.has_finished_step = True
        return drafts

    def _draft(self, passage: str) -> str:
        messages = opening("prepare", {"passage": passage})
        for _ in range(min(FAULTS_IN_A_ROW, settings.LUCID_STEP_CALLS)):
            # A long input has more passages than a wake has calls, and could otherwise never be prepared.
            self._allowance.require_call(may_overrun_calls=True)
            turn = self._call(messages)
            offer, fault = read_draft(turn.text, passage)
            if not fault:
                return offer
            messages += _correction(turn, "prepare_again.md")
        raise BrainError(fault)

    def _work(self, step: Step, document: Document) -> None:
        messages = opening(step.name, document)
        on_offer = offered_calls(step)
        calls = faults = 0
        is_out_of_actions = False
        while not (step.tools.finished or is_out_of_actions):
            if calls == settings.LUCID_STEP_CALLS:
                raise BrainError("too-many-calls")
            self._allowance.require_call()
            turn = self._call(messages, [describe(name, call) for name, call in on_offer.items()])
            calls += 1
            # Reading again would show the same, and a weak model does it until the step's calls run out.
            if any(call.function.name == "read_available_messages" for call in turn.calls):
                on_offer.pop("read_available_messages", None)
            if turn.calls:
                fault, is_out_of_actions = _run_turn(turn, step, messages)
            else:
                fault = "no-tool-call"
                messages += _correction(turn, "call_a_tool.md")
            faults = faults + 1 if fault else 0
            if faults == FAULTS_IN_A_ROW:
                raise BrainError(fault)
        self._allowance.has_finished_step = True

    def _call(self, messages: list[ChatCompletionMessageParam], tools: ToolList = ()) -> Turn:
        self.usage.model_calls += 1
        turn = complete(messages, tools)
        self.usage.tokens += turn.tokens
        if turn.fault:
            raise BrainError(turn.fault)
        return turn


def _run_turn(turn: Turn, step: Step, messages: list[ChatCompletionMessageParam]) -> tuple[str, bool]:
    """Run the calls and add them to `messages`. Returns a fault if all of them failed, and whether to stop."""
    calls = {
        call.id or f"call{len(messages):03}{number:02}": call.function
        for number, call in enumerate(turn.calls[:TOOL_CALLS_PER_TURN])
    }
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


def _correction(turn: Turn, name: str) -> list[ChatCompletionMessageParam]:
    return [{"role": "assistant", "content": turn.text or "…"}, {"role": "user", "content": prompt(name)}]
