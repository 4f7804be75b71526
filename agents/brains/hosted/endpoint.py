"""One call to the model, and the name of each way in which it can fail."""

import json
import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai
from django.conf import settings
from openai.types.chat import ChatCompletionFunctionToolParam, ChatCompletionMessageParam
from openai.types.shared_params import ResponseFormatJSONSchema
from pydantic import BaseModel, Field, ValidationError

from agents.brains.hosted.room import BYTES_PER_TOKEN
from agents.brains.protocol import BrainError, Outage

OUTPUT_TOKENS = 2_048
REASONING_OUTPUT_TOKENS = 8_192  # such a model's hidden reasoning counts against the limit
PROBE_TOKENS = 16
LONGEST_REST_SECONDS = 3_600

# Servers disagree on status codes for these, so the words of the error decide.
TOO_LONG = ("context_length", "context length", "context size", "context window", "prompt is too long")
FILTERED = ("content_filter", "content_policy", "invalid_prompt")
UNPARSED = ("tool_use_failed", "failed to parse", "error parsing tool call")
NO_TOOLS = ("does not support tools", "--jinja", "--enable-auto-tool-choice", "--tool-call-parser")
UNSUPPORTED = ("unsupported", "not support", "unavailable", "not permitted")

OPTIONAL_PARAMETERS = ("max_tokens", "tool_choice", "parallel_tool_calls", "response_format")

Messages = Sequence[ChatCompletionMessageParam]
ToolList = Sequence[ChatCompletionFunctionToolParam]


class Doubt(Outage):
    """An outage, unless the endpoint answers a probe: one message can cause the same. Then it is `failure`."""

    def __init__(self, outcome: str, *, failure: str = "request-rejected") -> None:
        super().__init__(outcome)
        self.failure = failure


@dataclass(frozen=True)
class Question:
    messages: Messages
    tools: ToolList = ()
    format: ResponseFormatJSONSchema | None = None
    tokens: int = OUTPUT_TOKENS  # for the answer, without any reasoning
    is_one_call: bool = False  # a small model that may make several repeats one until it is cut off
    is_probe: bool = False


class Function(BaseModel):
    name: str = ""
    arguments: Any = None  # JSON text by the standard, an object from some servers


class ToolCall(BaseModel):
    id: str | None = None
    function: Function = Function()


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[ToolCall] | None = None
    reasoning: Any = None  # Ollama
    reasoning_content: Any = None  # llama.cpp, vLLM

    @property
    def shows_reasoning(self) -> bool:
        return bool(self.reasoning or self.reasoning_content or (self.content or "").lstrip().startswith("<think>"))


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None


class TokenCount(BaseModel):
    total_tokens: int | None = None


class Completion(BaseModel):
    """The SDK does not check what a server answers, and compatible servers answer all sorts of things."""

    choices: list[Choice] = Field(min_length=1)
    usage: TokenCount | None = None


@dataclass(frozen=True)
class Turn:
    text: str
    calls: list[ToolCall]
    tokens: int
    fault: str  # an outcome's name, if the answer is paid for but of no use


def base_url() -> str:
    return settings.OPENAI_BASE_URL or "https://api.openai.com/v1"


def complete(messages: Messages, tools: ToolList) -> Turn:
    return put(Question(messages, tools))


def put(question: Question) -> Turn:
    if not settings.LUCID_MODEL:
        raise Outage("no-model")
    if not settings.OPENAI_API_KEY and not settings.OPENAI_BASE_URL:
        raise Outage("bad-key")  # rather than send private text to a service that is sure to refuse it
    try:
        return _endpoint(base_url(), settings.OPENAI_API_KEY, settings.LUCID_MODEL).put(question)
    except openai.APIStatusError as error:
        failure = _name_status(error)
    except (openai.APITimeoutError, httpx2.TimeoutException, TimeoutError):
        failure = Doubt("timed-out", failure="stalled")
    except (openai.APIConnectionError, httpx2.HTTPError, httpx2.InvalidURL):
        failure = Outage("no-connection")
    except ValidationError:
        failure = Doubt("bad-response")
    # Raised out here so that it has no cause: servers quote the prompt in their errors, and tracebacks get logged.
    raise failure


class Endpoint:
    def __init__(self, url: str, key: str, model: str) -> None:
        if not key.isascii():
            raise Outage("bad-key")
        try:
            is_local = urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
        except ValueError:
            raise Outage("no-connection") from None
        self._model = model
        self._unsupported: set[str] = set()
        self._reasons = False
        # The SDK insists on a key, which local servers ignore. Retrying is the wake's job, as it holds a lease.
        self._client = openai.OpenAI(
            base_url=url,
            api_key=key or "none",
            max_retries=0,
            http_client=openai.DefaultHttpxClient(trust_env=not is_local, follow_redirects=False),
        )

    def put(self, question: Question) -> Turn:
        body = self._negotiate(question)
        completion = Completion.model_validate_json(body)
        choice = completion.choices[0]
        self._reasons |= choice.message.shows_reasoning
        tokens = (completion.usage and completion.usage.total_tokens) or 0
        if tokens <= 0:
            sent = json.dumps([question.messages, question.tools], ensure_ascii=False).encode()
            tokens = (len(sent) + len(body)) // BYTES_PER_TOKEN
        fault = ""
        if choice.message.refusal or choice.finish_reason == "content_filter":
            fault = "refused"
        elif choice.finish_reason == "length":
            fault = "cut-off"
        return Turn(choice.message.content or "", choice.message.tool_calls or [], tokens, fault)

    def _negotiate(self, question: Question) -> bytes:
        """No one set of parameters suits every server, so drop those that this one says it does not support."""
        try:
            return self._fetch(question)
        except openai.BadRequestError as error:
            words = str(error.body).lower()
            named = {name for name in OPTIONAL_PARAMETERS if name in words} - self._unsupported
            if not named or not any(sign in words for sign in UNSUPPORTED):
                raise
            self._unsupported |= named
        return self._negotiate(question)

    def _output_limit(self, question: Question) -> int:
        if question.is_probe:
            return PROBE_TOKENS
        if "max_tokens" in self._unsupported:
            return REASONING_OUTPUT_TOKENS
        return question.tokens + (OUTPUT_TOKENS if self._reasons else 0)

    def _fetch(self, question: Question) -> bytes:
        # A server that needs most of the time for a probe is overloaded, which is no fault of the mail's.
        seconds = settings.LUCID_MODEL_TIMEOUT_SECONDS / (2 if question.is_probe else 1)
        deadline = time.monotonic() + seconds
        limit, lacks = self._output_limit(question), self._unsupported
        body = b""
        with self._client.chat.completions.with_streaming_response.create(
            model=self._model,
            messages=question.messages,
            tools=question.tools or openai.omit,
            tool_choice="required" if question.tools and "tool_choice" not in lacks else openai.omit,
            parallel_tool_calls=False if question.is_one_call and "parallel_tool_calls" not in lacks else openai.omit,
            response_format=question.format if question.format and "response_format" not in lacks else openai.omit,
            max_tokens=openai.omit if "max_tokens" in lacks else limit,
            max_completion_tokens=limit if "max_tokens" in lacks else openai.omit,
            timeout=seconds,
        ) as response:
            # The SDK's time-out restarts with every byte, and some gateways send blanks to keep a call alive.
            for chunk in response.iter_bytes():
                if time.monotonic() > deadline:
                    raise TimeoutError
                body += chunk
        return body


@cache
def _endpoint(url: str, key: str, model: str) -> Endpoint:
    """One for each process, made after the fork, so that wakes share connections."""
    return Endpoint(url, key, model)


def _name_status(error: openai.APIStatusError) -> BrainError:
    status, words = error.status_code, str(error.body).lower()
    rest = _retry_after(error.response.headers.get("retry-after", ""))
    if status == 401:
        return Outage("bad-key")
    if status == 403:
        return Doubt("bad-key")  # some gateways answer so to words that they dislike
    if status == 402 or error.code == "insufficient_quota":
        return Outage("quota-spent", retry_after=rest)
    if status == 429:
        return Outage("rate-limited", retry_after=rest)
    if status == 413 or any(sign in words for sign in TOO_LONG):
        return BrainError("context-too-long")
    if any(sign in words for sign in FILTERED):
        return BrainError("refused")
    if any(sign in words for sign in UNPARSED):
        return BrainError("malformed-tool-call")
    if any(sign in words for sign in NO_TOOLS):
        return Doubt("no-tool-support")
    if error.code == "model_not_found" or (status == 404 and "model" in words):
        return Outage("unknown-model")
    if status < 400 or status in (404, 405):
        return Outage("bad-response")
    if status in (408, 500, 504) and rest is None:
        return Doubt("server-error", failure="request-rejected" if status == 500 else "stalled")
    if status >= 500 or status == 408:
        return Outage("server-error", retry_after=rest)
    return BrainError("request-rejected")


def _retry_after(header: str) -> float | None:
    """The header holds seconds or a date."""
    seconds = math.nan
    with suppress(ValueError, OverflowError):
        seconds = float(header)
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(header)
        seconds = (date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    return None if math.isnan(seconds) else min(max(seconds, 1), LONGEST_REST_SECONDS)
