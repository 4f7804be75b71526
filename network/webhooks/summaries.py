"""Says in words what a call was about. Any field may be missing or of another type."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.conf import settings
from django.utils.text import Truncator

MAX_SUMMARY = 200
MAX_FIELDS = 60
TITLES = ("summary", "title", "subject")
BODIES = ("text", "message", "content", "body", "description")
LINKS = ("url", "link", "html_url")
_SLACK_LINK = re.compile(r"<([^<>|]{1,2000})(?:\|([^<>]{0,500}))?>")
_SECRET_FIELD = re.compile(r"secret|token|password|api_?key|authorization", re.IGNORECASE)


@dataclass(frozen=True)
class Words:
    summary: str
    text: str


def describe_call(*, name: str, scheme: str, headers: Mapping[str, str], payload: Any) -> Words:
    if event := headers.get("X-GitHub-Event"):
        parts = _github(event, payload)
    elif scheme == "slack" or _at(payload, "type") == "event_callback":
        parts = _slack(payload)
    elif scheme == "stripe" and _at(payload, "type"):
        parts = [f"Stripe: {_at(payload, 'type')}", *_fields(_find(payload, "data.object"))]
    else:
        parts = _plain(payload)
    parts = [part for part in dict.fromkeys(parts) if any(map(str.isalnum, part))] or [f"“{name}” was called."]
    text = "\n".join(parts)
    if len(text) > settings.LUCID_MAX_INPUT:
        text = f"{text[: settings.LUCID_MAX_INPUT - 1]}…"
    return Words(Truncator(" ".join(parts[0][: MAX_SUMMARY * 10].split())).chars(MAX_SUMMARY), text)


def _github(event: str, payload: Any) -> list[str]:
    who = _at(payload, "sender.login", "pusher.name") or "Someone"
    where = _at(payload, "repository.full_name", "organization.login") or "GitHub"
    action = _at(payload, "action").replace("_", " ")
    if event == "ping":
        return [f"GitHub connected this webhook to {where}."]
    if event == "push":
        return _push(who, where, payload)
    if event == "release":
        title = _at(payload, "release.name", "release.tag_name")
        return [f"{who} {action} release {title} of {where}", *_all(payload, "release.body", "release.html_url")]
    if event == "workflow_run":
        outcome = _at(payload, "workflow_run.conclusion") or action
        title = _at(payload, "workflow_run.name")
        return [f"Workflow {title} in {where}: {outcome}", _at(payload, "workflow_run.html_url")]
    for thing in ("pull_request", "issue", "discussion"):
        if title := _at(payload, f"{thing}.title"):
            said = next((part for part in ("comment", "review") if _find(payload, part)), thing)
            if said != thing:
                action = "commented on" if action in ("created", "submitted") else f"{action} a comment on"
            elif action == "closed" and _find(payload, f"{thing}.merged") is True:
                action = "merged"
            summary = f"{who} {action} {thing.replace('_', ' ')} #{_at(payload, f'{thing}.number')} in {where}: {title}"
            return [summary, *_all(payload, f"{said}.body", f"{said}.html_url")]
    headline = f"{event.replace('_', ' ')} {action}".strip()
    return [f"GitHub: {headline} in {where}, by {who}", *([] if _find(payload, "sender") else _plain(payload))]


def _push(who: str, where: str, payload: Any) -> list[str]:
    ref = _at(payload, "ref").removeprefix("refs/heads/").replace("refs/tags/", "tag ")
    if _find(payload, "deleted") is True:
        return [f"{who} deleted {ref} in {where}"]
    commits = found if isinstance(found := _find(payload, "commits"), list) else []
    what = f"{len(commits)} commit{'s' * (len(commits) != 1)} to {ref}" if commits else ref
    messages = [_at(commit, "message").partition("\n")[0] for commit in commits[:MAX_FIELDS]]
    return [f"{who} pushed {what} in {where}", *messages, _at(payload, "compare")]


def _slack(payload: Any) -> list[str]:
    if text := _at(payload, "event.text", "event.message.text", "message.text", "text"):
        return [html.unescape(_SLACK_LINK.sub(_slack_link, text))]
    return [f"Slack: {_at(payload, 'event.type', 'command', 'type').replace('_', ' ') or 'an event'}"]


def _slack_link(match: re.Match[str]) -> str:
    target, label = match.groups()
    if target[0] in "@#!":
        return f"{target[0].replace('!', '@')}{label or target[1:]}"
    return f"{label} ({target})" if label and label not in target else target


def _plain(payload: Any) -> list[str]:
    for holder in (payload, _find(payload, "data")):
        if words := [*_all(holder, *TITLES), *_all(holder, *BODIES)]:
            return [*words, *_all(holder, *LINKS)]
    return ["; ".join(_fields(payload))]


def _fields(value: Any) -> list[str]:
    return list(islice(_leaves(value, ""), MAX_FIELDS))


def _leaves(value: Any, label: str) -> Iterator[str]:
    if isinstance(value, dict):
        for name, inner in value.items():
            if not _SECRET_FIELD.search(name):
                yield from _leaves(inner, f"{label} {name.replace('_', ' ')}".strip()[-100:])
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, label)
    elif value not in (None, ""):
        yield f"{label}: {value}" if label else str(value)


def _find(value: Any, path: str) -> Any:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _all(payload: Any, *paths: str) -> list[str]:
    values = (_find(payload, path) for path in paths)
    return [words for value in values if isinstance(value, str | int) and (words := str(value).strip())]


def _at(payload: Any, *paths: str) -> str:
    return next(iter(_all(payload, *paths)), "")
