"""Log lines that say what failed and where, and never what anyone wrote.

An exception's message, an address and a library's arguments can each quote a user or hold a secret link. So a line has
an exception's type and frames, a request's route, and a library's own sentence with its text arguments left out.
"""

import json
import logging
import traceback
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from celery.signals import setup_logging

from lucid.environment import text

OWN_LOGGERS = ("lucid", "agents", "discovery", "network", "simulator")
CELERY_NAMES = ("name", "id", "description")
LEFT_OUT = "[…]"
FRAMES_ON_A_TERMINAL = 4


@setup_logging.connect
def _leave_logging_alone(**options: Any) -> None:
    """While this signal has a receiver, Celery installs no handlers of its own."""


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": text("LUCID_PROCESS", "command"),
            "logger": record.name,
            "message": _message(record),
        }
        if error := _error(record):
            line |= {"error": _causes(error), "frames": _frames(error)}
        return json.dumps(line)


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record, '%H:%M:%S')} {text('LUCID_PROCESS', 'lucid')}: {_message(record)}"
        if error := _error(record):
            frames = _frames(error)
            own = [frame for frame in frames if "/site-packages/" not in frame] or frames
            line = "\n    ".join([f"{line} ({' from '.join(_causes(error))})", *own[-FRAMES_ON_A_TERMINAL:]])
        return line


def _message(record: logging.LogRecord) -> str:
    if record.name == "django.security.DisallowedHost":
        return "A request named a host other than LUCID_PUBLIC_URL's."
    if record.name == "django.request" or record.name.startswith("django.security"):
        match = getattr(getattr(record, "request", None), "resolver_match", None)
        route = f"/{match.route}" if match else "A request"
        return f"{route} was answered with {getattr(record, 'status_code', 'a refusal')}."
    own = record.name.partition(".")[0] in OWN_LOGGERS
    sentence = type(record.msg).__name__ if isinstance(record.msg, BaseException) else str(record.msg)
    try:
        if isinstance(record.args, Mapping):
            trusted = CELERY_NAMES if record.name == "celery.app.trace" else ()
            sentence %= {name: _plain(value, own or name in trusted) for name, value in record.args.items()}
        elif record.args:
            sentence %= tuple(_plain(value, own) for value in record.args)
    except (TypeError, ValueError, KeyError):
        pass
    # asyncio, for one, writes the exception into its sentence itself, after the first line.
    sentence = sentence.strip() if own else sentence.strip().partition("\n")[0]
    quoted = str(_error(record) or "")
    return sentence.replace(quoted, LEFT_OUT) if quoted else sentence


def _plain(value: object, trusted: bool) -> object:
    if isinstance(value, BaseException):
        return type(value).__name__
    return value if trusted or isinstance(value, (int, float, UUID)) else LEFT_OUT


def _error(record: logging.LogRecord) -> BaseException | None:
    error = record.exc_info[1] if record.exc_info else None
    return getattr(error, "exc", error) if type(error).__name__ == "ExceptionWithTraceback" else error


def _causes(error: BaseException) -> list[str]:
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return list(dict.fromkeys(type(link).__name__ for link in chain))


def _frames(error: BaseException) -> list[str]:
    places = traceback.walk_tb(error.__traceback__)
    return [f"{frame.f_code.co_filename}:{line} in {frame.f_code.co_name}" for frame, line in places]
