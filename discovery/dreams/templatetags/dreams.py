from django import template

from discovery.dreams import themes
from network.models import User

register = template.Library()


@register.simple_tag
def recurring_theme(user: User) -> themes.Theme | None:
    return themes.recurring_theme(viewer=user)
