"""Forms that keep what was typed and show a refusal beside its field. See templates/README.md."""

import hashlib
import secrets
from dataclasses import dataclass
from typing import Any

from django import template
from django.template import Context
from django.template.base import FilterExpression, NodeList, Parser, Token, token_kwargs
from django.urls import reverse

from network.pages.views import Refused

register = template.Library()


@dataclass
class Form:
    id: str
    refused: Refused | None
    explained: bool = False


@dataclass(eq=False)
class FormNode(template.Node):
    nodelist: NodeList
    route: list[FilterExpression]
    options: dict[str, FilterExpression]

    def render(self, context: Context) -> str:
        name, *arguments = (part.resolve(context) for part in self.route)
        action = reverse(name, args=[argument for argument in arguments if argument])
        refused = getattr(context["request"], "refused", None)
        form = Form(
            id=f"form-{hashlib.sha256(action.encode()).hexdigest()[:10]}",
            refused=refused if refused and refused.action == action else None,
        )
        if form.refused:
            form.refused.shown = True
        with context.push(this_form=form):
            fields = self.nodelist.render(context)
            options = {name: value.resolve(context) for name, value in self.options.items()}
            with context.push(action=action, fields=fields, key=secrets.token_hex(16), options=options):
                assert context.template
                return context.template.engine.get_template("parts/form.html").render(context)


@register.tag
def form(parser: Parser, token: Token) -> FormNode:
    """`{% form "route" argument in_place=True class="row" %}…{% endform %}`"""
    bits = token.split_contents()[1:]
    route = [parser.compile_filter(bit) for bit in bits if "=" not in bit]
    options = token_kwargs([bit for bit in bits if "=" in bit], parser)
    nodelist = parser.parse(("endform",))
    parser.delete_first_token()
    return FormNode(nodelist, route, options)


@register.inclusion_tag("parts/field.html", takes_context=True)
def field(context: Context, name: str, label: str, value: object = "", **options: Any) -> dict[str, Any]:
    form: Form = context["this_form"]
    error = ""
    if form.refused:
        value = form.refused.typed.get(name, "" if options.get("type") == "checkbox" else value)
        if form.refused.refusal.field == name:
            error, form.explained = form.refused.refusal.message, True
    return {"id": f"{form.id}-{name}", "name": name, "label": label, "value": value, "error": error, **options}
