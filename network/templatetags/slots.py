"""Lets an app add to another's page without either importing the other."""

from contextlib import suppress
from functools import cache

from django import template
from django.apps import apps
from django.template import Context, Engine, Template, TemplateDoesNotExist
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.simple_tag(takes_context=True)
def slot(context: Context, name: str, **values: object) -> SafeString:
    """Renders `<app label>/slots/<name>.html` of each app that has one, the lowest app first."""
    with context.push(**values):
        return mark_safe("".join(filling.render(context) for filling in _fillings(name)))


@cache
def _fillings(name: str) -> list[Template]:
    found = []
    for app in reversed(list(apps.get_app_configs())):
        with suppress(TemplateDoesNotExist):
            found.append(Engine.get_default().get_template(f"{app.label}/slots/{name}.html"))
    return found
