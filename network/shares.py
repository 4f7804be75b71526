"""Finds each app's share of exporting and erasing, without a lower app importing a higher one."""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

from django.apps import apps
from django.conf import settings
from django.utils.module_loading import module_has_submodule


def shares() -> list[ModuleType]:
    """The `account` modules, higher apps first, so that the user's own row is erased last."""
    own = [app for app in apps.get_app_configs() if app.name in settings.OWN_APPS]
    return [import_module(f"{app.name}.account") for app in own if module_has_submodule(app.module, "account")]


def erasers(name: str) -> list[Callable[..., Any]]:
    """Apps that keep words about an interest or an input define `erase_interest` or `erase_input`."""
    return [getattr(share, name) for share in shares() if hasattr(share, name)]
