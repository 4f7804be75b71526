"""Storing, encoding, searching and pruning entries."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from network.encoder import Vector, encode, encoder_name
from network.feeds.articles import mark_items
from network.feeds.models import Entry, Feed, Subscription
from network.feeds.parsing import Item

ENCODED_AT_ONCE = 8
MOST_MARKS = 30
# Matching waits this long at most for new subscriptions to be read, so that its first choice is the best of them all.
SETTLING = timedelta(minutes=3)


@dataclass(frozen=True)
class NearEntry:
    id: int
    marks: list[int]
    created_at: datetime
    subscribed_at: datetime
    opened_at: datetime
    cosine: float


def store_entries(*, feed: Feed, items: list[Item], now: datetime) -> None:
    """An article that is known already is brought up to date. The caller holds the feed's row."""
    marked = list(zip(items, mark_items(items, feed_id=feed.pk), strict=True))
    wanted = {mark for _, marks in marked for mark in marks}
    known_ids = [pk for pk, marks in feed.entries.values_list("pk", "marks") if not wanted.isdisjoint(marks)]
    known = {mark: entry for entry in Entry.objects.filter(pk__in=known_ids).defer("vector") for mark in entry.marks}
    listed: set[int] = set()
    seen: set[int] = set()
    new = []
    for item, marks in marked:
        if not seen.isdisjoint(marks):
            continue
        seen.update(marks)
        fields = {"title": item.title, "link": item.link, "published_at": item.published_at, "text": item.text}
        if entry := next((known[mark] for mark in marks if mark in known and known[mark].pk not in listed), None):
            listed.add(entry.pk)
            _update(entry, {**fields, "marks": list(dict.fromkeys(entry.marks + marks))[-MOST_MARKS:], "left_at": None})
        else:
            new.append(Entry(feed=feed, marks=marks, created_at=now, **fields))
    feed.entries.filter(left_at=None).exclude(pk__in=listed).update(left_at=now)
    Entry.objects.bulk_create(reversed(new))


def _update(entry: Entry, fields: dict[str, object]) -> None:
    changed = {name: value for name, value in fields.items() if getattr(entry, name) != value}
    if "text" in changed:
        changed |= {"vector": None, "encoder": ""}
    if changed:
        Entry.objects.filter(pk=entry.pk).update(**changed)


def unencoded_entries() -> QuerySet[Entry]:
    return Entry.objects.filter(encoder="")


def encode_entries() -> int:
    """One short piece, the latest first, so that a new subscriber does not wait behind another's long list."""
    batch = list(unencoded_entries().order_by("-pk").values_list("pk", "feed", "text")[:ENCODED_AT_ONCE])
    vectors = encode([text for _, _, text in batch])
    with transaction.atomic():
        feeds = Feed.objects.select_for_update().filter(pk__in=[feed_id for _, feed_id, _ in batch]).order_by("url")
        feed_ids = list(feeds.values_list("pk", flat=True))
        for (pk, _, text), vector in zip(batch, vectors, strict=True):
            Entry.objects.filter(pk=pk, text=text).update(vector=vector, encoder=encoder_name())
        Subscription.objects.filter(feed__in=feed_ids).update(has_news=True)
    return len(batch)


def take_news() -> set[UUID]:
    """The users for whom entries have become ready since this was last asked."""
    with transaction.atomic():
        rows = Subscription.objects.select_for_update(skip_locked=True).filter(has_news=True)
        users = dict(rows.values_list("pk", "user"))
        if users:
            Subscription.objects.filter(pk__in=users).update(has_news=False)
    return set(users.values())


def is_settling(*, user_id: UUID) -> bool:
    recent = Subscription.objects.filter(user=user_id, created_at__gt=timezone.now() - SETTLING)
    untried = Q(opened_at=None) & (Q(feed__tried_at=None) | Q(feed__tried_at__lt=F("created_at")))
    return recent.filter(untried | Q(feed__in=unencoded_entries().values("feed"))).exists()


def visible_entries(*, user_id: UUID) -> QuerySet[Entry]:
    """What the user's feeds have listed since their own first fetch, as if nobody else had ever subscribed."""
    return Entry.objects.filter(
        Q(left_at=None) | Q(left_at__gt=F("feed__subscriptions__opened_at")),
        feed__subscriptions__user=user_id,
        feed__subscriptions__opened_at__isnull=False,
    )


def nearest_entries(*, user_id: UUID, vector: Vector, floor: float) -> list[NearEntry]:
    """All of the user's entries that are at least so near, nearest first."""
    rows = (
        visible_entries(user_id=user_id)
        .annotate(cosine=MaxInnerProduct("vector", HalfVector(vector)) * -1.0)
        .filter(encoder=encoder_name(), cosine__gte=floor)
        .order_by("-cosine", "-pk")
    )
    subscription = ("feed__subscriptions__created_at", "feed__subscriptions__opened_at")
    return [NearEntry(*row) for row in rows.values_list("pk", "marks", "created_at", *subscription, "cosine")]


def prune_entries() -> None:
    """A finding keeps its own copy of what it cites. What a feed still lists stays, or it would come back as new."""
    cutoff = timezone.now() - timedelta(days=settings.LUCID_FEED_DAYS)
    Entry.objects.filter(created_at__lt=cutoff).exclude(left_at=None).delete()
