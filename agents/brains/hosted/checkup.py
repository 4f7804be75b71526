"""Whether the configured endpoint can serve as a brain."""

from contextlib import suppress
from urllib.parse import urlsplit

from django.conf import settings
from pydantic import ValidationError

from agents.brains.hosted.calls import UpdateNote, arguments_of, describe
from agents.brains.hosted.endpoint import Question, Turn, base_url, put
from agents.brains.hosted.insisting import insist, with_written_calls
from agents.brains.hosted.prompting import Aliases, opening
from agents.brains.hosted.room import Room
from agents.brains.protocol import BrainError

CANNOT_CALL_TOOLS = (
    "The model {model} at {host} did not call a tool when told to; choose a model that can, "
    "and turn tool calling on in the server (llama.cpp: --jinja; vLLM: --enable-auto-tool-choice)."
)
ADVICE = {
    "no-model": "LUCID_MODEL is not set; set it to the name of a model that can call tools.",
    "bad-key": "{host} needs a valid key; check OPENAI_API_KEY, or set OPENAI_BASE_URL to use another server.",
    "unknown-model": "{host} has no model named {model}; correct LUCID_MODEL, or download that model to the server.",
    "no-connection": "Nothing answers at {host}; start the model server, or correct OPENAI_BASE_URL.",
    "timed-out": "{host} did not answer in time; use a faster model, or raise LUCID_MODEL_TIMEOUT_SECONDS.",
    "bad-response": "{host} did not answer as an OpenAI-compatible API; check OPENAI_BASE_URL and its /v1 ending.",
    "rate-limited": "{host} is limiting this key's rate; wait, or raise the limit with the provider.",
    "quota-spent": "The account at {host} has no credit left; add some, or use another key.",
    "server-error": "{host} answered with a server error; look at its log or status page, and try again.",
    "context-too-long": "The context window of {model} is too small; give it at least 8,192 tokens.",
    "request-rejected": "{host} rejected a plain tool-calling request; check that {model} is a chat model with tools.",
}


def check_endpoint() -> str | None:
    """None if all is well, else one sentence on what to fix. Makes a small call or two, with nobody's text."""
    room = Room(characters=20)
    messages = opening("checkup", {})
    tools = [describe("update_working_note", UpdateNote, aliases=Aliases(), room=room)]
    try:
        if _has_called(put(Question(messages, tools, tokens=room.tokens, is_one_call=True))):
            return None
        if _has_called(with_written_calls(put(insist(messages, tools, room=room)))):
            return None
    except BrainError as error:
        return _advise(error.outcome)
    return _advise("no-tool-call")


def _has_called(turn: Turn) -> bool:
    for call in turn.calls:
        with suppress(ValidationError):
            UpdateNote.model_validate_json(arguments_of(call.function))
            if call.function.name == "update_working_note":
                return True
    return False


def _advise(outcome: str) -> str:
    host = "the endpoint"
    with suppress(ValueError):
        host = urlsplit(base_url()).netloc.rpartition("@")[2] or host  # without a password, if the URL has one
    return ADVICE.get(outcome, CANNOT_CALL_TOOLS).format(host=host, model=settings.LUCID_MODEL)
