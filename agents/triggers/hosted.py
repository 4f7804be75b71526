"""The `openai` brain's reading of an intent: one call, which can only pick from closed lists."""

from collections.abc import Sequence
from importlib.resources import files

from openai.types.chat import ChatCompletionFunctionToolParam
from pydantic import BaseModel, ValidationError

from agents import budgets
from agents.brains.hosted.calls import arguments_of
from agents.brains.hosted.endpoint import complete
from agents.brains.hosted.prompting import as_data
from agents.brains.protocol import BrainError
from agents.triggers.models import Deed
from discovery.models import Interest
from network.models import Sharing, User

NONE = "none"
INTEREST_SHOWN = 300
TOOL: ChatCompletionFunctionToolParam = {
    "type": "function",
    "function": {
        "name": "understand_intent",
        "parameters": {
            "type": "object",
            "properties": {"does": {"type": "string", "enum": [*Deed.values, NONE]}, "interest": {"type": "string"}},
            "required": ["does"],
        },
    },
}


class Reading(BaseModel):
    does: str
    interest: str | None = None


def read_by_model(*, user: User, intent: str, interests: Sequence[Interest]) -> tuple[str, Interest | None]:
    """The deed, if any, and its interest. Raises `BrainError` if there is no answer to be had."""
    if not budgets.tokens_left(user_id=user.pk):
        raise BrainError("budget-spent")
    shown = {f"i{number}": one for number, one in enumerate(interests, 1) if one.sharing != Sharing.NEVER}
    listed = [{"id": alias, "text": one.text[:INTEREST_SHOWN]} for alias, one in shown.items()]
    turn = complete(
        [
            {"role": "system", "content": (files(__package__) / "prompts/understand.md").read_text(encoding="utf-8")},
            {"role": "user", "content": as_data({"step": "understand", "intent": intent, "interests": listed})},
        ],
        [TOOL],
    )
    budgets.spend_tokens(user_id=user.pk, tokens=turn.tokens)
    if turn.fault or not turn.calls:
        raise BrainError(turn.fault or "no-tool-call")
    try:
        reading = Reading.model_validate_json(arguments_of(turn.calls[0].function))
        return "" if reading.does == NONE else Deed(reading.does), shown.get(reading.interest or "")
    except (ValidationError, ValueError):
        raise BrainError("malformed-tool-call") from None
