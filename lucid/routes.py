"""Each of Lucid's apps brings its own pages and routes, in its `urls` module."""

from django.apps import apps
from django.urls import URLResolver, include, path
from django.utils.module_loading import module_has_submodule


def app_routes() -> list[URLResolver]:
    own = [app for app in apps.get_app_configs() if app.name.startswith(("lucid.", "agents", "discovery", "network"))]
    return [path("", include(f"{app.name}.urls")) for app in own if module_has_submodule(app.module, "urls")]
