"""Delivering entries to an interest as ambient contributions, each article once, and forgetting them again."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from discovery.knowhow.models import DELETED, WRITTEN
from discovery.models import Interest
from discovery.notes import current_notes
from discovery.reading.allowance import DAY, Allowance
from discovery.reading.models import Clipping, Watch
from network import events
from network.feeds.entries import NearEntry
from network.feeds.models import Entry
from network.feeds.projections import host_of
from network.mailboxes import Mailboxes
from network.models import Contribution, Delivery, Event


def bring_entries(mailboxes: Mailboxes, *, watch: Watch, near: list[NearEntry]) -> Allowance:
    """As many as the interest has room for, in the order given. Returns what room is left."""
    now = timezone.now()
    # A rewritten note brings everything that was rejected back at once, past any cap. These come back below instead.
    rejected = Contribution.objects.filter(clipping__watch=watch, outcome=Contribution.Outcome.REJECTED)
    rejected.update(outcome=Contribution.Outcome.SKIPPED)
    allowance = Allowance(watch, now)
    spent, doubted = _earlier_marks(watch)
    for one in sorted(near, key=lambda one: not doubted.isdisjoint(one.marks)):
        opening = _opening(watch, one, now)
        if spent.isdisjoint(one.marks) and allowance.take(opening):
            spent.update(one.marks)
            _deliver(mailboxes, watch, one, opening)
    return allowance


def _earlier_marks(watch: Watch) -> tuple[set[int], set[int]]:
    """Those of articles done with, and of those turned down before the interest, its note or knowhow changed."""
    knowhow = Event.objects.filter(author=watch.interest.user_id, kind__in=[WRITTEN, DELETED])
    taught_at = knowhow.aggregate(at=Max("created_at"))["at"] or watch.since
    changed_at = max(watch.since, taught_at, *current_notes([watch.pk]).values_list("created_at", flat=True))
    spent: set[int] = set()
    doubted: set[int] = set()
    for marks, outcome, created_at in watch.clippings.values_list("marks", "contribution__outcome", "created_at"):
        (doubted if outcome == Contribution.Outcome.SKIPPED and created_at < changed_at else spent).update(marks)
    return spent, doubted


def _opening(watch: Watch, entry: NearEntry, now: datetime) -> datetime | None:
    """For a day, what was already there when an interest or a subscription began competes only for its first few."""
    began_at = max(watch.since, entry.opened_at)
    if entry.created_at <= began_at and now - began_at < DAY:
        return max(watch.since, entry.subscribed_at)
    return None


def _deliver(mailboxes: Mailboxes, watch: Watch, near: NearEntry, opening: datetime | None) -> None:
    user_id = watch.interest.user_id
    subscribed = Entry.objects.filter(pk=near.id, feed__subscriptions__user=user_id)
    row = subscribed.values("title", "link", "published_at", "text", "feed__title", "feed__url").first()
    if row is None:
        return
    payload = {
        "feed": row["feed__title"] or host_of(row["feed__url"]),
        "title": row["title"],
        "link": row["link"],
        "published": row["published_at"].isoformat() if row["published_at"] else None,
    }
    event = Event.objects.create(kind=Event.Kind.AMBIENT_CONTRIBUTED, subject=watch.pk, payload=payload)
    contribution = Contribution.objects.create(
        event=event, recipient_id=user_id, interest_id=watch.pk, text=row["text"]
    )
    Clipping.objects.create(watch=watch, contribution=contribution, marks=near.marks, opening=opening)
    mailboxes.deliver(event, to=user_id, lane=Delivery.Lane.PEER, after=0 if opening else settings.LUCID_LISTEN_SECONDS)


def erase_clippings(interests: QuerySet[Interest]) -> None:
    """They are blanked rather than deleted, because a wake may be holding their mail."""
    contributions = Contribution.objects.filter(interest_id__in=interests.values("pk"), author=None)
    events.blank(Event.objects.filter(pk__in=contributions.values("event")))
    contributions.update(text="", recipient=None)
    Watch.objects.filter(interest__in=interests).delete()


def prune_clippings() -> None:
    """Remove what no finding cites, once it is old or is nobody's."""
    now = timezone.now()
    old = Q(created_at__lt=now - timedelta(days=settings.LUCID_FEED_DAYS)) & ~Q(outcome=Contribution.Outcome.PENDING)
    uncited = Contribution.objects.filter(old | Q(recipient=None), author=None, citation=None)
    Event.objects.filter(pk__in=uncited.values("event"), author=None).delete()
