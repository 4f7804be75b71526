"""Subscribing, by address or by OPML, and unsubscribing."""

import re
from dataclasses import dataclass, field

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from network import rates
from network.addresses import MAX_URL, check_url
from network.feeds.downloads import Failure, download
from network.feeds.fetching import record_download, record_fetch, visit
from network.feeds.markup import one_line
from network.feeds.models import Feed, Subscription
from network.feeds.opml import read_opml
from network.mailboxes import acting_as
from network.models import User
from network.refusals import Invalid, Refusal, TooFast
from network.texts import clean_text

FETCHES_PER_HOUR = 300
LISTS_PER_HOUR = 20


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str


@dataclass
class ListReport:
    added: int = 0
    already_had: int = 0
    skipped: list[Skipped] = field(default_factory=list)


def own_subscription(*, viewer: User, subscription_id: object) -> Subscription:
    return get_object_or_404(Subscription.objects.select_related("feed"), user=viewer, pk=subscription_id)


def subscribe(*, user: User, url: str) -> tuple[Subscription, bool]:
    """Returns the subscription, and whether it is new.

    The address is fetched here and now, whoever else has it: a mistake is explained at once, and a quick answer does
    not give another subscriber away.
    """
    url = _clean_address(url)
    if earlier := user.subscriptions.filter(feed__url=url).first():
        return earlier, False
    _require_room(user.subscriptions.count())
    _spend_fetch(user)
    outcome = download(url, discover=True)
    if isinstance(outcome, Failure):
        raise Invalid(outcome.problem, field="url")
    with acting_as(user):
        feed, _ = Feed.objects.select_for_update().get_or_create(url=outcome.url)
        subscription, new = Subscription.objects.get_or_create(user=user, feed=feed)
        _require_room(user.subscriptions.count() - 1)
        record_download(feed=feed, download=outcome)
    subscription.refresh_from_db()
    return subscription, new


def subscribe_to_list(*, user: User, opml: bytes) -> ListReport:
    """The feeds are fetched in the background. One bad address does not sink the rest."""
    report = ListReport()
    names: dict[str, str] = {}
    for listed in read_opml(opml):
        try:
            names.setdefault(_clean_address(listed.url), listed.name)
        except Refusal as refusal:
            report.skipped.append(Skipped(listed.name or one_line(listed.url, 100), refusal.message))
    rates.spend(what="lists of feeds", who=str(user.pk), limit=LISTS_PER_HOUR, per_seconds=3600)
    with acting_as(user):
        now, had = timezone.now(), set(user.subscriptions.values_list("feed__url", flat=True))
        wanted = [url for url in names if url not in had]
        room = max(settings.LUCID_FEEDS_PER_USER - len(had), 0)
        report.added, report.already_had = len(wanted[:room]), len(names) - len(wanted)
        report.skipped += [Skipped(names[url] or url, _no_room()) for url in wanted[room:]]
        Feed.objects.bulk_create([Feed(url=url) for url in sorted(wanted[:room])], ignore_conflicts=True)
        feeds = list(Feed.objects.select_for_update().filter(url__in=wanted[:room]).order_by("url"))
        # Its last subscriber may have left, and taken it along, between those two statements.
        feeds += [Feed.objects.create(url=url) for url in set(wanted[:room]) - {feed.url for feed in feeds}]
        Feed.objects.filter(pk__in=[feed.pk for feed in feeds]).update(due_at=now)
        Subscription.objects.bulk_create(
            Subscription(user=user, feed=feed, name=names[feed.url], created_at=now) for feed in feeds
        )
    return report


def try_again(*, subscription: Subscription) -> None:
    _spend_fetch(subscription.user)
    outcome = visit(subscription.feed)
    record_fetch(feed=subscription.feed, outcome=outcome)
    if isinstance(outcome, Failure):
        raise Invalid(outcome.problem)


def unsubscribe(*, subscriptions: QuerySet[Subscription]) -> None:
    """A feed goes with its last subscriber, because its address and its entries may be private. Findings stay."""
    with transaction.atomic():
        feeds = Feed.objects.select_for_update().filter(pk__in=subscriptions.values("feed")).order_by("url")
        feed_ids = list(feeds.values_list("pk", flat=True))
        subscriptions.delete()
        Feed.objects.filter(pk__in=feed_ids, subscriptions=None).delete()


def remove_abandoned_feeds() -> None:
    """Those whose subscribers were removed outright, as simulated users are."""
    with transaction.atomic():
        abandoned = Feed.objects.filter(subscriptions=None)
        held = list(abandoned.select_for_update(of=["self"], skip_locked=True).values_list("pk", flat=True))
        abandoned.filter(pk__in=held).delete()


def _clean_address(typed: str) -> str:
    address = clean_text(typed, field="url", limit=MAX_URL).strip("<>")
    address = re.sub(r"^feed:(//)?", "", address, flags=re.IGNORECASE)
    if not re.match(r"[a-z][a-z0-9+-]*:(?!\d)", address, re.IGNORECASE):
        address = f"https://{address.removeprefix('//')}"
    return check_url(address, field="url", look_up=False)


def _spend_fetch(user: User) -> None:
    rates.spend(what="tries of a feed", who=str(user.pk), limit=FETCHES_PER_HOUR, per_seconds=3600)


def _require_room(others: int) -> None:
    if others >= settings.LUCID_FEEDS_PER_USER:
        raise TooFast(_no_room(), field="url")


def _no_room() -> str:
    return f"The limit is {settings.LUCID_FEEDS_PER_USER:,} feeds. Remove one first."
