from uuid import UUID

from django import template

from discovery.artifacts import living, markdown
from discovery.artifacts.models import LivingBrief

register = template.Library()
register.filter("markdown", markdown.render)


@register.simple_tag
def living_brief(interest_id: UUID) -> LivingBrief | None:
    return living.living_brief(interest_id=interest_id)
