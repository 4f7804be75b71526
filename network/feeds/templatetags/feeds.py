"""What this app's slots show."""

from dataclasses import dataclass

from django import template
from django.db.models import Count

from network.feeds.projections import BROKEN, FeedView, describe_feeds, listed_subscriptions
from network.models import User

register = template.Library()

BROKEN_SHOWN = 3


@dataclass(frozen=True)
class Health:
    feeds: int
    broken: list[FeedView]
    more_broken: int


@register.simple_tag
def feeds_health(user: User) -> Health:
    counts = user.subscriptions.aggregate(feeds=Count("pk"), broken=Count("pk", filter=BROKEN))
    shown = min(counts["broken"], BROKEN_SHOWN)
    broken = describe_feeds(viewer=user, subscriptions=listed_subscriptions(viewer=user)[:shown]) if shown else []
    return Health(counts["feeds"], broken, counts["broken"] - shown)
