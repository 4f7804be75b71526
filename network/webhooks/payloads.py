"""Turns a call's body and headers into JSON that PostgreSQL can store, and that holds no sender's secret."""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

from network.decoding import decode, storable

MAX_DEPTH = 64
MAX_HEADER = 500
HEADERS = (
    "Content-Type",
    "User-Agent",
    "Idempotency-Key",
    "X-Request-Id",
    "X-Event-Type",
    "X-GitHub-Event",
    "X-GitHub-Delivery",
    "X-GitHub-Hook-ID",
    "X-Gitlab-Event",
    "X-Gitea-Event",
    "X-Slack-Retry-Num",
    "Webhook-Id",
)
# Whoever holds these can speak as Slack, or into the channel.
SLACK_SECRETS = ("token", "response_url", "response_urls")
_FORM = re.compile(r"[^\s=&]+=\S*")


def allowed_headers(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: storable(headers[name][:MAX_HEADER]) for name in HEADERS if name in headers}


def read_payload(body: bytes, *, content_type: str) -> Any:
    """JSON as it is, a form as an object, and anything else as `{"text": …}`."""
    text = decode(body).strip()
    # JSON is tried whatever the declared type, because `curl -d` calls everything a form.
    with suppress(ValueError, RecursionError):
        return _storable(json.loads(text))
    if "x-www-form-urlencoded" in content_type and _FORM.fullmatch(text):
        with suppress(ValueError):
            form = dict(parse_qsl(text, keep_blank_values=True, max_num_fields=1000))
            with suppress(KeyError, ValueError, RecursionError):
                return _storable(json.loads(form["payload"]))
            return _storable(form)
    return {"text": storable(text)}


def _storable(value: Any, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise RecursionError
    match value:
        case str():
            return storable(value)
        case dict():
            return {storable(name): _storable(inner, depth + 1) for name, inner in value.items()}
        case list():
            return [_storable(inner, depth + 1) for inner in value]
        case float() if not math.isfinite(value):
            return None
    return value
