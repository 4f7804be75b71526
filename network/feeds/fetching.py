"""When each feed is fetched, and what a fetch changes."""

import logging
import random
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from network.feeds.downloads import Download, Failure, download
from network.feeds.entries import store_entries
from network.feeds.models import Feed, Subscription
from network.models import User

logger = logging.getLogger(__name__)

AT_ONCE = 8
BROKEN_AFTER = 3
FIRST_RETRY = timedelta(minutes=5)
LONGEST_BACK_OFF = timedelta(hours=6)
LONGEST_RETRY_AFTER = timedelta(days=1)
# A fetch that is this late follows a sleep or a stop, and the machine may not be online again yet.
OVERSLEPT = timedelta(minutes=10)
AFTER_SLEEP = timedelta(minutes=1)


def due_feeds() -> QuerySet[Feed]:
    wanted = Subscription.objects.filter(feed=OuterRef("pk"), user__status=User.Status.ACTIVE)
    return Feed.objects.filter(Exists(wanted), due_at__lte=timezone.now())


def fetch_due_feeds() -> int:
    """One batch, downloaded side by side. Returns its size."""
    feeds = list(due_feeds().order_by("due_at")[:AT_ONCE])
    # If this worker dies, they come round again behind the others.
    Feed.objects.filter(pk__in=[feed.pk for feed in feeds]).update(due_at=timezone.now() + FIRST_RETRY)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for feed, outcome in zip(feeds, pool.map(visit, feeds), strict=True):
            record_fetch(feed=feed, outcome=outcome)
    return len(feeds)


def visit(feed: Feed) -> Download | Failure:
    try:
        # A feed that once worked is not exchanged for whatever an error page or a hotel's portal points to.
        return download(feed.url, etag=feed.etag, last_modified=feed.last_modified, discover=feed.read_at is None)
    except Exception as error:
        # One strange feed must not stop its batch. The error's own words may quote the address.
        logger.error("Feed %s could not be read: %s", feed.pk, type(error).__name__)
        return Failure("Lucid could not make sense of this feed.")


def record_fetch(*, feed: Feed, outcome: Download | Failure) -> None:
    """`feed` is the row as it was before the visit."""
    url = outcome.url if isinstance(outcome, Download) else feed.url
    with transaction.atomic():
        rows = {
            row.url: row for row in Feed.objects.select_for_update().filter(url__in=[feed.url, url]).order_by("url")
        }
        if feed.url not in rows:
            return
        if isinstance(outcome, Failure):
            _record_failure(rows[feed.url], outcome, was_due_at=feed.due_at)
            return
        if url != feed.url and url in rows:
            _merge(rows[feed.url], into=rows[url])
        record_download(feed=rows.get(url, rows[feed.url]), download=outcome)


def record_download(*, feed: Feed, download: Download) -> None:
    """The caller holds the feed's row."""
    now = timezone.now()
    if download.document:
        feed.title, feed.site = download.document.title, download.document.site
        store_entries(feed=feed, items=download.document.items, now=now)
    feed.url, feed.etag, feed.last_modified = download.url, download.etag, download.last_modified
    feed.tried_at = feed.read_at = now
    feed.failures, feed.problem, feed.broken = 0, "", False
    # Feeds that were added together drift apart.
    feed.due_at = now + timedelta(minutes=settings.LUCID_FEED_MINUTES) * random.uniform(0.9, 1)
    feed.save()
    feed.subscriptions.filter(opened_at=None).update(opened_at=now, has_news=True)


def _record_failure(feed: Feed, failure: Failure, *, was_due_at: datetime) -> None:
    now = timezone.now()
    if failure.unreachable and now - was_due_at > OVERSLEPT:
        feed.due_at = now + AFTER_SLEEP
    else:
        feed.failures += 1
        feed.tried_at, feed.problem = now, failure.problem
        feed.broken = feed.broken or failure.lasting or feed.failures >= BROKEN_AFTER
        back_off = min(FIRST_RETRY * 2 ** min(feed.failures - 1, 10), LONGEST_BACK_OFF)
        asked = timedelta(seconds=min(failure.retry_after, LONGEST_RETRY_AFTER.total_seconds()))
        feed.due_at = now + max(back_off, asked)
    feed.save()


def _merge(feed: Feed, *, into: Feed) -> None:
    """Its subscribers start afresh with the other feed, whose past is not theirs to see."""
    feed.subscriptions.exclude(user__in=into.subscriptions.values("user")).update(feed=into, opened_at=None)
    feed.delete()
