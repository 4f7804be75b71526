"""Claiming a wake, keeping its lease, and giving the claim up."""

import json
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from uuid import UUID, uuid4

from django.conf import settings
from django.db import Error, connection
from django.db.models import Func, IntegerField
from django.utils import timezone

from agents.horizon import Horizon, fix_horizon, next_batch
from agents.models import Wake
from network import statements
from network.mailboxes import Mailboxes, locked, unread
from network.models import Delivery, Mailbox

logger = logging.getLogger(__name__)

OPEN = (Wake.State.RUNNING, Wake.State.INTERRUPTED)
WORKER_LOST = "worker-lost"
# A task's countdown and the due time are read from different clocks.
EARLY = timedelta(milliseconds=100)

_OBSTACLES = """
    SELECT EXISTS (SELECT FROM agents_globalpause),
        (SELECT id FROM agents_wake WHERE user_id = %s AND state IN ('running', 'interrupted'))
"""
_START = """
    INSERT INTO agents_wake
        (user_id, execution_id, horizon, started_at, backend_pid, state, steps, outcome, crashes, model_calls, tokens)
    VALUES (%s, %s, %s, %s, pg_backend_pid(), 'running', '[]', '', 0, 0, 0) RETURNING id
"""
_END = """
    UPDATE agents_wake SET state = %s, outcome = %s, finished_at = %s, steps = %s, crashes = %s, model_calls = %s,
        tokens = %s WHERE id = %s
"""


@dataclass(frozen=True)
class Claim:
    wake: Wake
    horizon: Horizon
    deliveries: list[Delivery]

    @property
    def user_id(self) -> UUID:
        return self.wake.user_id

    def holds(self, mailboxes: Mailboxes) -> bool:
        return self.user_id in mailboxes and mailboxes[self.user_id].execution_id == self.wake.execution_id


def claim_wake(*, user_id: UUID) -> Claim | None:
    """It waits for the row. Skipping a locked one would leave its mail to the sweep."""
    with locked(user_id, repeatable=True) as mailboxes:
        if user_id not in mailboxes:
            return None
        mailbox = mailboxes[user_id]
        if mailbox.execution_id or mailbox.due_at is None or mailbox.due_at > timezone.now() + EARLY:
            return None
        mailbox.queued_at = None
        everyone_paused, open_wake = statements.run(_OBSTACLES, user_id)[0]
        if everyone_paused:
            return None
        claim = (_retry(Wake.objects.get(pk=open_wake)) if open_wake else None) or _start(mailbox)
        if claim is None:
            mailboxes.reschedule(user_id)
            return None
        mailbox.execution_id, mailbox.lease_expires_at = claim.wake.execution_id, _lease_end()
        mailbox.due_at, mailbox.urgent = None, False
        return claim


def renew_lease(*, claim: Claim) -> bool:
    held = Mailbox.objects.filter(pk=claim.user_id, execution_id=claim.wake.execution_id)
    return bool(held.update(lease_expires_at=_lease_end()))


@contextmanager
def keeping_lease(claim: Claim) -> Iterator[threading.Event]:
    """Renews the lease in the background. The event that it yields is set if the claim turns out to be lost."""
    done, lost = threading.Event(), threading.Event()

    def keep() -> None:
        while not lost.is_set() and not done.wait(settings.LUCID_LEASE_SECONDS / 4):
            try:
                if not renew_lease(claim=claim):
                    lost.set()
            except Error:
                logger.warning("Could not renew the lease of wake %s.", claim.wake.pk)
            finally:
                connection.close()

    threading.Thread(target=keep, daemon=True).start()
    try:
        yield lost
    finally:
        done.set()


def release(mailboxes: Mailboxes, wake: Wake, *, state: Wake.State, outcome: str = "", rest: float = 0) -> None:
    """End the attempt. The due time is worked out under this same lock, so mail that came meanwhile is seen."""
    now, mailbox = timezone.now(), mailboxes[wake.user_id]
    mailbox.execution_id = mailbox.lease_expires_at = None
    mailbox.resting_until = now + timedelta(seconds=rest) if rest else None
    mailboxes.reschedule(wake.user_id)
    spent = (wake.crashes, wake.model_calls, wake.tokens)
    statements.run(_END, state, outcome, now, json.dumps(wake.steps), *spent, wake.pk)


def _retry(wake: Wake) -> Claim | None:
    horizon = Horizon(**wake.horizon)
    waiting = unread(wake.user_id).select_related("event").order_by("lane", "late", "sequence")
    remaining = waiting.filter(pk__in=horizon.deliveries)
    # An outage can last for hours, and a finding made without the guidance given meanwhile cannot be taken back.
    guided = wake.outcome != WORKER_LOST and waiting.filter(
        lane=Delivery.Lane.GUIDANCE, sequence__gt=horizon.last_sequence
    )
    # One that is still marked running, with no claim on the mailbox, was cancelled from outside.
    if wake.state == Wake.State.RUNNING or not remaining or guided:
        Wake.objects.filter(pk=wake.pk).update(state=Wake.State.CANCELLED, finished_at=timezone.now())
        return None
    wake.state, wake.execution_id, wake.steps, wake.finished_at = Wake.State.RUNNING, uuid4(), [], None
    wake.backend_pid = Func(function="pg_backend_pid", output_field=IntegerField())
    wake.save(update_fields=["state", "execution_id", "backend_pid", "steps", "finished_at"])
    return Claim(wake, horizon, list(remaining))


def _start(mailbox: Mailbox) -> Claim | None:
    if not (batch := next_batch(mailbox)):
        return None
    horizon = fix_horizon(mailbox, batch)
    wake = Wake(user_id=mailbox.pk, execution_id=uuid4(), horizon=asdict(horizon))
    wake.pk = statements.run(_START, wake.user_id, wake.execution_id, json.dumps(wake.horizon), wake.started_at)[0][0]
    return Claim(wake, horizon, batch)


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LUCID_LEASE_SECONDS)
