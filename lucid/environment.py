"""Reads settings from the environment or a `.env` file, and stops the start with a hint at a bad one."""

import os

import environ
from django.core.exceptions import ImproperlyConfigured

if os.path.isfile(".env"):  # noqa: PTH113 (a Path raises in a folder that cannot be read)
    environ.Env.read_env(".env", encoding="utf-8-sig")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def choice(name: str, *allowed: str) -> str:
    """The first of `allowed` is the default."""
    value = text(name, allowed[0]).lower()
    if value not in allowed:
        raise ImproperlyConfigured(f"{name} is {value!r}; set it to one of {', '.join(allowed)}.")
    return value


def flag(name: str, *, default: bool = False) -> bool:
    yes, no = ("1", "true", "yes", "on"), ("0", "false", "no", "off")
    return choice(name, *(yes + no if default else no + yes)) in yes


def count(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"{name} is {value!r}; set it to a whole number above 0, such as {default}.")
    return int(value)


def seconds(name: str, default: float) -> float:
    value = text(name, str(default))
    if not value.replace(".", "", 1).isdecimal():
        raise ImproperlyConfigured(f"{name} is {value!r}; set it to a number of seconds, such as {default}.")
    return float(value)
