"""The sweep finds in PostgreSQL whatever the broker lost or a dead worker left."""

from datetime import timedelta

from django.conf import settings
from django.core.cache import cache
from django.db.models import Q
from django.utils import timezone

from agents.failures import lost_claims, recover_claim
from agents.models import GlobalPause
from network import matching, outbox, queue
from network.mailboxes import locked, send_wake
from network.models import Mailbox

BATCH = 500
# Work that was sent long ago may be lost, or only in a long queue. It is sent again only up to this queue length.
QUEUE_ROOM = 2000
HEARTBEAT = "heartbeat:sweep"


def sweep() -> None:
    now = timezone.now()
    for user_id, execution_id in lost_claims():
        recover_claim(user_id=user_id, execution_id=execution_id)
    outbox.expire_holds()
    patience = timedelta(seconds=settings.LUCID_LEASE_SECONDS / 3)
    waiting = {name: queue.waiting_tasks(name) for name in (queue.LIVE, queue.BULK)}
    if waiting[queue.LIVE] < QUEUE_ROOM:
        matching.resend_matching(older_than=patience, offers_too=not waiting[queue.BULK])
    if not GlobalPause.objects.exists():
        _send_wakes(Q(due_at__lte=now, queued_at=None))
        for name, length in waiting.items():
            stale = Q(due_at__lte=now, queued_at__lte=now - patience, urgent=name == queue.LIVE)
            _send_wakes(stale, limit=max(QUEUE_ROOM - length, 0))
    cache.set(HEARTBEAT, now, timeout=None)


def _send_wakes(due: Q, limit: int | None = None) -> None:
    user_ids = list(Mailbox.objects.filter(due).order_by("due_at").values_list("pk", flat=True)[:limit])
    for start in range(0, len(user_ids), BATCH):
        batch = user_ids[start : start + BATCH]
        with locked(*batch, skip_locked=True) as mailboxes:
            for user_id in batch:
                if user_id in mailboxes and mailboxes[user_id].due_at:
                    send_wake(mailboxes[user_id])
