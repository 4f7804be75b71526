"""A user's feeds, showing nothing from before they subscribed."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from urllib.parse import urlsplit
from uuid import UUID

from django.db.models import Count, F, Q, QuerySet
from django.db.models.expressions import Value
from django.db.models.functions import Coalesce, Lower, NullIf

from network.feeds.entries import visible_entries
from network.feeds.models import Subscription
from network.feeds.opml import Listed, write_opml
from network.models import User

# A feed that has never worked for this user gets no benefit of the doubt.
BROKEN = Q(feed__failures__gt=0, feed__tried_at__gte=F("created_at")) & (Q(feed__broken=True) | Q(opened_at=None))


class State(StrEnum):
    WAITING = "waiting"
    WORKING = "working"
    BROKEN = "broken"


@dataclass(frozen=True)
class FeedView:
    id: UUID
    url: str
    title: str
    site: str
    state: State
    problem: str
    entries: int
    read_at: datetime | None
    created_at: datetime

    @property
    def host(self) -> str:
        """All of the address that is safe to show over someone's shoulder."""
        return host_of(self.url)


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def listed_subscriptions(*, viewer: User) -> QuerySet[Subscription]:
    """The broken ones first."""
    name = Lower(Coalesce(NullIf("name", Value("")), "feed__title"))
    return (
        viewer.subscriptions.select_related("feed")
        .annotate(is_broken=BROKEN)
        .order_by(F("is_broken").desc(nulls_last=True), name, "pk")
    )


def describe_feeds(*, viewer: User, subscriptions: Iterable[Subscription]) -> list[FeedView]:
    """`subscriptions` come from `listed_subscriptions`."""
    subscriptions = list(subscriptions)
    entries = visible_entries(user_id=viewer.pk).filter(feed__in=[one.feed_id for one in subscriptions])
    counts = dict(entries.values_list("feed").annotate(Count("pk")))
    return [_view(one, counts.get(one.feed_id, 0)) for one in subscriptions]


def describe_feed(*, subscription: Subscription) -> FeedView:
    viewer = subscription.user
    return describe_feeds(viewer=viewer, subscriptions=listed_subscriptions(viewer=viewer).filter(pk=subscription.pk))[
        0
    ]


def export_opml(*, viewer: User) -> bytes:
    views = [_view(one, 0) for one in listed_subscriptions(viewer=viewer)]
    return write_opml(Listed(view.url, view.title, view.site) for view in views)


def _view(subscription: Subscription, entries: int) -> FeedView:
    feed, opened, broken = subscription.feed, subscription.opened_at, getattr(subscription, "is_broken")  # noqa: B009
    return FeedView(
        id=subscription.pk,
        url=feed.url,
        title=subscription.name or (feed.title if opened else "") or host_of(feed.url),
        site=feed.site if opened else "",
        state=State.BROKEN if broken else State.WORKING if opened else State.WAITING,
        problem=feed.problem if broken else "",
        entries=entries,
        read_at=feed.read_at if opened else None,
        created_at=subscription.created_at,
    )
