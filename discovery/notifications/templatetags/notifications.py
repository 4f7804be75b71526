"""What this app's slots show."""

from uuid import UUID

from django import template
from django.conf import settings

from discovery.notifications import discretion
from discovery.notifications.channels import own_channels
from discovery.notifications.hours import hours_of
from discovery.notifications.models import Notice
from discovery.notifications.notices import open_notices
from discovery.notifications.projections import ChannelView, describe_channels
from network.models import User

register = template.Library()

ON_HOME = 5


@register.simple_tag
def channels_of(user: User) -> list[ChannelView]:
    return describe_channels(own_channels(viewer=user))


@register.simple_tag
def newest_notices(user: User) -> list[Notice]:
    return list(open_notices(viewer=user)[:ON_HOME])


@register.simple_tag
def is_discreet(interest_id: UUID) -> bool:
    return discretion.is_discreet(interest_id=interest_id)


@register.simple_tag
def digest_time(user: User) -> str:
    return f"{hours_of(user).digest_at:%H:%M}"


@register.simple_tag
def can_mail() -> bool:
    return bool(settings.LUCID_MAIL)
