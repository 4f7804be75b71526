"""Conditions on an event's dotted paths: checking them, trying them, and writing them as lines for the form."""

import json
import re
from collections.abc import Iterator
from typing import Any

from network.refusals import Invalid
from network.texts import clean_text

Condition = dict[str, Any]

ROOTS = ("type", "summary", "headers", "payload")
MAX_TESTS = 20
MAX_VALUE = 500
_PATH = re.compile(r"[^\s.=!]+(\.[^\s.=!]+)*")
_LINE = re.compile(r"([^\s=!]+)\s*(?:(==?|!=|\scontains\s)\s*(.+)|\s(exists|is missing))")


def clean_condition(condition: object) -> Condition:
    if not isinstance(condition, dict) or len(condition) > MAX_TESTS:
        raise _invalid(f'A condition is an object of up to {MAX_TESTS} paths, such as {{"payload.action": "opened"}}.')
    return {_clean_path(path): _clean_test(test) for path, test in condition.items()}


def holds(condition: Condition, document: dict[str, Any]) -> bool:
    for path, test in condition.items():
        root, *rest = path.split(".")
        value = document.get(root)
        if root == "headers" and value:
            value, rest = {name.lower(): one for name, one in value.items()}, [name.lower() for name in rest]
        if not _passes(test, list(_values(value, rest))):
            return False
    return True


def read_lines(text: str) -> Condition:
    condition: Condition = {}
    for line in filter(None, map(str.strip, text.splitlines())):
        if not (match := _LINE.fullmatch(line)):
            raise _invalid("Write one test on each line, such as: payload.action = opened")
        path, sign, words, presence = match.groups()
        if path in condition:
            raise _invalid('A path can be tested once. For either of two values, write ["opened", "closed"].')
        if presence:
            condition[path] = {"exists": presence == "exists"}
        else:
            value = _read_value(words)
            condition[path] = {"!=": {"not": value}, "contains": {"contains": value}}.get(sign.strip(), value)
    return condition


def as_lines(condition: Condition) -> list[str]:
    return [f"{path} {_as_words(test)}" for path, test in condition.items()]


def _values(value: Any, path: list[str]) -> Iterator[Any]:
    """A number picks from a list. Otherwise every item of the list is tried."""
    if isinstance(value, list):
        picks = bool(path) and path[0].isdecimal()
        for item in value[int(path[0]) :][:1] if picks else value:
            yield from _values(item, path[1:] if picks else path)
    elif path and isinstance(value, dict):
        yield from _values(value.get(path[0]), path[1:])
    elif not path and value is not None:
        yield value


def _passes(test: Any, values: list[Any]) -> bool:
    match test:
        case {"exists": wanted}:
            return bool(values) is wanted
        case {"not": unwanted}:
            return not _passes(unwanted, values)
        case {"contains": part}:
            return any(_text(part).casefold() in _text(value).casefold() for value in values)
        case list():
            return any(_passes(one, values) for one in test)
    return _text(test) in map(_text, values)


def _text(value: Any) -> str:
    """Values are compared as text, because a form cannot tell 5 from "5"."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _clean_path(path: str) -> str:
    path = clean_text(path, field="condition", limit=200)
    if not _PATH.fullmatch(path) or path.partition(".")[0] not in ROOTS:
        raise _invalid(f"“{path}” is not a path. One begins with {', '.join(ROOTS)}, as in payload.action.")
    return path


def _clean_test(test: Any) -> Any:
    match test:
        case {"exists": bool()} if len(test) == 1:
            return test
        case {"not": unwanted} if len(test) == 1:
            return {"not": _clean_values(unwanted)}
        case {"contains": part} if len(test) == 1:
            return {"contains": _clean_value(part)}
    return _clean_values(test)


def _clean_values(values: Any) -> Any:
    if isinstance(values, list) and 1 <= len(values) <= MAX_TESTS:
        return [_clean_value(value) for value in values]
    return _clean_value(values)


def _clean_value(value: Any) -> Any:
    if isinstance(value, str):
        return clean_text(value, field="condition", limit=MAX_VALUE, optional=True)
    if isinstance(value, int | float) and abs(value) < 1e100:
        return value
    raise _invalid("Test a path with a value, a list of values, or an object with one of not, contains and exists.")


def _read_value(words: str) -> Any:
    if words[0] not in '"[':
        return words
    try:
        return json.loads(words)
    except (ValueError, RecursionError):
        raise _invalid('Put text that begins with a bracket in quotes, and write a list as ["a", "b"].') from None


def _as_words(test: Any) -> str:
    match test:
        case {"exists": wanted}:
            return "exists" if wanted else "is missing"
        case {"not": unwanted}:
            return f"!= {_write_value(unwanted)}"
        case {"contains": part}:
            return f"contains {_write_value(part)}"
    return f"= {_write_value(test)}"


def _write_value(value: Any) -> str:
    is_plain = isinstance(value, str) and value.isprintable() and value[:1] not in '"['
    return value if is_plain else json.dumps(value, ensure_ascii=False)


def _invalid(message: str) -> Invalid:
    return Invalid(message, field="condition")
