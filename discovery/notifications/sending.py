"""Sending: a short claim, the attempt outside any transaction, and a short record of how it went."""

import logging
from datetime import datetime, timedelta
from uuid import UUID, uuid4

from django.db.models import Q, QuerySet
from django.utils import timezone

from discovery.notifications import hours, news
from discovery.notifications.carriers import apps, mail, webhook
from discovery.notifications.carriers.failures import Gone, NotSent
from discovery.notifications.channels import address_of_channel, changing, enter_state, reveal
from discovery.notifications.models import Announcement, Channel
from network import rates
from network.mailboxes import locked
from network.models import User
from network.queue import BULK, send_after_commit
from network.refusals import Conflict

logger = logging.getLogger(__name__)

LEASE = timedelta(minutes=5)
TASK_LOST_AFTER = timedelta(minutes=2)
BETWEEN_NOTIFICATIONS = timedelta(minutes=1)
FIRST_WAIT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(hours=6)
TESTS_PER_HOUR = 10


def queue_due_channels() -> None:
    now = timezone.now()
    idle = Channel.objects.filter(Q(queued_at=None) | Q(queued_at__lte=now - TASK_LOST_AFTER))
    for channel in due_channels(idle, now):
        if idle.filter(pk=channel.pk).update(queued_at=now):
            send_after_commit("notifications.send", str(channel.pk), queue=BULK)


def due_channels(among: QuerySet[Channel], now: datetime) -> list[Channel]:
    free = among.filter(state=Channel.State.ON, not_before__lte=now, user__status=User.Status.ACTIVE)
    free = free.select_related("user__hours").defer("user__private_context")
    fresh = [channel for channel in news.with_oldest_news(free.filter(batch=None)) if _is_time(channel, now)]
    return [channel for channel in [*free.exclude(batch=None), *fresh] if not hours.is_quiet(channel.user, now)]


def send_news(*, channel_id: UUID) -> None:
    if channel := claim_channel(channel_id=channel_id):
        assert channel.batch
        about = list(channel.announcements.filter(batch=channel.batch).values_list("about", flat=True))
        items = news.describe_news(user=channel.user, only=about)
        failure = _attempt(channel, news.gather(batch=channel.batch, items=items)) if items else None
        settle_channel(claimed=channel, sent=bool(items), failure=failure)


def claim_channel(*, channel_id: UUID) -> Channel | None:
    """Takes the lease, and fixes what the notification is about unless an earlier attempt has."""
    this = Channel.objects.filter(pk=channel_id)
    with locked(this.values_list("user", flat=True).first()):
        now = timezone.now()
        this.update(queued_at=None)
        for channel in due_channels(this, now):
            if not channel.batch:
                batch = channel.batch = uuid4()
                Announcement.objects.bulk_create(
                    Announcement(channel=channel, about=about, batch=batch) for about in news.unannounced_ids(channel)
                )
            channel.lease, channel.not_before = uuid4(), now + LEASE
            channel.save()
            return channel
    return None


def settle_channel(*, claimed: Channel, sent: bool, failure: NotSent | None = None) -> None:
    with locked(claimed.user_id):
        channel = Channel.objects.filter(pk=claimed.pk, lease=claimed.lease).first()
        if not channel:
            return
        channel.lease, channel.not_before = None, timezone.now()
        if isinstance(failure, Gone):
            enter_state(channel, Channel.State.OFF)
        if failure:
            channel.not_before += min(FIRST_WAIT * 2 ** min(channel.failures, 20), LONGEST_WAIT)
            channel.failures, channel.failure = channel.failures + 1, failure.message
        else:
            channel.batch = None
            if sent:
                channel.sent_at, channel.failures, channel.failure = timezone.now(), 0, ""
                channel.not_before += BETWEEN_NOTIFICATIONS
        channel.save()


def send_test(*, channel: Channel) -> None:
    """Now, whatever the hour. If it arrives, news that was waiting for another attempt follows."""
    if channel.state != Channel.State.ON:
        raise Conflict("Only a channel that is on can be tested.")
    rates.spend(what="test messages", who=str(channel.user_id), limit=TESTS_PER_HOUR, per_seconds=3600)
    item = news.Item(uuid4(), "test", timezone.now(), "Lucid can reach you here.", news.address_of("notifications"))
    if failure := _attempt(channel, news.Bulletin(item.id, [item])):
        raise NotSent(f"The test was not sent. {failure.message if not isinstance(failure, Gone) else 'It is gone.'}")
    with changing(channel):
        channel.failures, channel.failure = 0, ""
        if not channel.lease:
            channel.not_before = timezone.now()
        channel.save()


def _is_time(channel: Channel, now: datetime) -> bool:
    """A digest is due if something was waiting at the latest digest time, and none has been sent since."""
    if channel.pace == Channel.Pace.AT_ONCE:
        return True
    latest = hours.latest_digest_time(channel.user, now)
    oldest: datetime = channel.oldest  # type: ignore[attr-defined]
    return oldest <= latest and not (channel.sent_at and channel.sent_at >= latest)


def _attempt(channel: Channel, bulletin: news.Bulletin) -> NotSent | None:
    try:
        address = address_of_channel(channel)
        if channel.kind == Channel.Kind.EMAIL:
            mail.send(channel=channel, address=address, bulletin=bulletin)
        elif channel.kind == Channel.Kind.APPRISE:
            apps.send(address=address, bulletin=bulletin)
        else:
            webhook.send(address=address, secret=reveal(channel.signing_secret), bulletin=bulletin)
    except NotSent as failure:
        return failure
    except Exception:
        logger.exception("Channel %s could not be sent to.", channel.pk)
        return NotSent("Lucid failed while sending this.")
    return None
