"""What this app's slots show."""

from uuid import UUID

from django import template
from django.conf import settings

from discovery.appeals import choices
from discovery.appeals.projections import ShowingView, describe_showings
from discovery.appeals.showings import open_showings
from network.models import User

register = template.Library()

ON_HOME = 3


@register.simple_tag
def shown_requests(user: User) -> list[ShowingView]:
    return describe_showings(open_showings(viewer=user)[:ON_HOME])


@register.simple_tag
def has_appeal(interest_id: UUID) -> bool:
    return choices.has_appeal(interest_id=interest_id)


@register.simple_tag
def is_willing(user: User) -> bool:
    return choices.is_willing(user=user)


@register.simple_tag
def appeals_per_week() -> int:
    return settings.LUCID_APPEALS_PER_WEEK
