"""When each interest is matched against its user's entries."""

from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from discovery.models import Interest
from discovery.reading.allowance import Allowance
from discovery.reading.choosing import candidates
from discovery.reading.clippings import bring_entries
from discovery.reading.models import Watch
from network.encoder import encode, encoder_name
from network.feeds.entries import is_settling, take_news, unencoded_entries
from network.feeds.fetching import due_feeds
from network.feeds.models import Subscription
from network.mailboxes import locked
from network.models import User

BATCH = 200
RESEND_AFTER = timedelta(minutes=2)
SOON = timedelta(seconds=1)
# Even without news, so that a rewritten note, a new encoder or a lost signal is caught up with.
AT_LEAST_EVERY = timedelta(hours=6)


def claim_due_watches() -> list[tuple[UUID, bool]]:
    """The interests to match now, each with whether its user may be waiting. Unless matched, they come round again."""
    now = timezone.now()
    if users := take_news():
        _hurry(Watch.objects.filter(interest__user__in=users), now)
    for interest in _watched().exclude(watch__text=F("text")).only("user", "text")[:BATCH]:
        _begin(interest)
    with transaction.atomic():
        due = Watch.objects.filter(interest__in=_watched(), due_at__lte=timezone.now()).order_by("due_at")
        rows = list(due.select_for_update(skip_locked=True).values_list("pk", "since")[:BATCH])
        Watch.objects.filter(pk__in=[pk for pk, _ in rows]).update(due_at=now + RESEND_AFTER)
    return [(pk, now - since < RESEND_AFTER) for pk, since in rows]


def is_reading() -> bool:
    """Whether anything is on its way from a feed to an interest."""
    unbegun = _watched().exclude(watch__text=F("text"))
    unmatched = _watched().filter(Q(watch__vector=None) | Q(watch__due_at__lte=timezone.now() + SOON))
    unfetched = Subscription.objects.filter(Q(has_news=True) | Q(feed__tried_at=None), user__status=User.Status.ACTIVE)
    return any(rows.exists() for rows in (due_feeds(), unfetched, unencoded_entries(), unbegun, unmatched))


def match_watch(*, interest_id: UUID) -> None:
    watch = Watch.objects.select_related("interest").filter(pk=interest_id).first()
    if watch is None:
        return
    user_id = watch.interest.user_id
    # News that comes meanwhile moves the due time, and an edit changes the text. Neither may be overwritten.
    same_text = Watch.objects.filter(pk=interest_id, text=watch.text)
    undisturbed = same_text.filter(due_at=watch.due_at)
    if is_settling(user_id=user_id):
        undisturbed.update(due_at=timezone.now() + SOON)
        return
    if watch.encoder != encoder_name():
        watch.vector = encode([watch.text])[0]
        same_text.update(vector=watch.vector, encoder=encoder_name())
    near = candidates(user_id=user_id, vector=watch.vector)
    with locked(user_id) as mailboxes:
        if _watched().filter(pk=interest_id, text=watch.text).exists():
            undisturbed.update(due_at=_next_time(bring_entries(mailboxes, watch=watch, near=near)))


def _watched() -> QuerySet[Interest]:
    subscribes = Exists(Subscription.objects.filter(user=OuterRef("user")))
    return Interest.objects.filter(subscribes, state=Interest.State.OPEN, user__status=User.Status.ACTIVE)


def _hurry(watches: QuerySet[Watch], now: datetime) -> None:
    """One row at a time, so that this never holds one watch while it waits for another."""
    for pk in watches.values_list("pk", flat=True):
        Watch.objects.filter(pk=pk).update(due_at=now)


def _begin(interest: Interest) -> None:
    """The lock keeps the interest from being erased while its words are copied."""
    with locked(interest.user_id, skip_locked=True) as mailboxes:
        if interest.user_id in mailboxes and Interest.objects.filter(pk=interest.pk, text=interest.text).exists():
            now = timezone.now()
            fresh = {"text": interest.text, "vector": None, "encoder": "", "since": now, "due_at": now}
            if not Watch.objects.filter(pk=interest.pk, text=interest.text).exists():
                Watch.objects.update_or_create(interest=interest, defaults=fresh)


def _next_time(allowance: Allowance) -> datetime:
    """A review may give places back, so look again soon, and less often the longer that it takes."""
    now = timezone.now()
    if allowance.under_review_since:
        longest = timedelta(seconds=settings.LUCID_LISTEN_SECONDS)
        return now + max(SOON, min(now - allowance.under_review_since, longest))
    return min(allowance.grows_at, now + AT_LEAST_EVERY)
