from uuid import UUID

from django import template

from discovery.knowhow.projections import UseView, latest_uses
from network.models import User

register = template.Library()


@register.simple_tag
def knowhow_used(user: User, interest_id: UUID | None = None) -> list[UseView]:
    return latest_uses(viewer=user, interest_id=interest_id)
