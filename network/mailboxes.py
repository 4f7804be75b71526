"""Locking mailboxes, delivering to them, and keeping their due times true."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from network import queue, statements
from network.models import Delivery, Event, Mailbox, User
from network.refusals import Conflict

# A wake that is further off than this is left to the sweep, because the broker keeps the future badly.
NEAR = timedelta(seconds=5)

_COLUMNS = [field.attname for field in Mailbox._meta.concrete_fields if not field.primary_key]
_UPDATE = f"UPDATE network_mailbox SET {', '.join(f'{name} = %s' for name in _COLUMNS)} WHERE user_id = %s"
_MAILBOX = statements.Columns(Mailbox, "m")
_LOCK = f"""
    SELECT {_MAILBOX}, CASE WHEN %s THEN set_config('synchronous_commit', 'off', true) END
    FROM network_mailbox m
    WHERE user_id = ANY(%s) ORDER BY user_id FOR NO KEY UPDATE
"""
_FIRST_DUE = f"""
    SELECT min(due_at), bool_or(lane <> {Delivery.Lane.INPUT} AND NOT late) FROM network_delivery
    WHERE mailbox_id = %s AND outcome = 'unread' AND due_at IS NOT NULL
"""


class Mailboxes:
    """The mailboxes that one transaction holds. Changes to them are written when `locked` ends."""

    def __init__(self, rows: Iterable[Mailbox]) -> None:
        self._rows = {row.pk: row for row in rows}
        self._before = {user_id: _state(row) for user_id, row in self._rows.items()}
        self._deliveries: list[Delivery] = []
        self._to_reschedule: set[UUID] = set()

    def __getitem__(self, user_id: UUID) -> Mailbox:
        return self._rows[user_id]

    def __contains__(self, user_id: UUID | None) -> bool:
        return user_id in self._rows

    def is_active(self, user_id: UUID | None) -> bool:
        return user_id is not None and user_id in self._rows and self._rows[user_id].active

    def deliver(self, event: Event, *, to: UUID, lane: Delivery.Lane, after: float = 0, late: bool = False) -> None:
        """The counter lives on the locked row, so sequence numbers rise in commit order."""
        mailbox = self[to]
        mailbox.last_sequence += 1
        due_at = timezone.now() + timedelta(seconds=after)
        self._deliveries.append(
            Delivery(mailbox_id=to, event=event, sequence=mailbox.last_sequence, lane=lane, late=late, due_at=due_at)
        )

    def reschedule(self, user_id: UUID) -> None:
        """Work the due time out afresh from the unread mail, once this transaction's changes are in."""
        self._to_reschedule.add(user_id)

    def close(self, deliveries: QuerySet[Delivery], *, of: UUID, outcome: Delivery.Outcome) -> None:
        """Give mail that is no longer wanted its outcome. A wake that is reading it will drop its effects."""
        waiting = deliveries.filter(mailbox=of, outcome__in=[Delivery.Outcome.UNREAD, Delivery.Outcome.SET_ASIDE])
        if waiting.update(outcome=outcome, handled_at=timezone.now(), reason=""):
            self.reschedule(of)

    def unpark(self, deliveries: QuerySet[Delivery], *, of: UUID) -> None:
        parked = deliveries.filter(mailbox=of, outcome=Delivery.Outcome.UNREAD, parked=True)
        if parked.update(parked=False, reason="", due_at=timezone.now()):
            self.reschedule(of)

    def write(self) -> None:
        if len(self._deliveries) == 1:
            statements.insert(self._deliveries[0])
        elif self._deliveries:
            Delivery.objects.bulk_create(self._deliveries)
        for user_id in self._to_reschedule:
            mailbox = self[user_id]
            mailbox.due_at, mailbox.queued_at, mailbox.urgent = None, None, False
            due_at, urgent = statements.run(_FIRST_DUE, user_id)[0]
            if due_at:
                _call_for_wake(mailbox, due_at, urgent=urgent)
        for delivery in self._deliveries:
            if delivery.mailbox_id not in self._to_reschedule and delivery.due_at:
                _call_for_wake(self[delivery.mailbox_id], delivery.due_at, urgent=delivery.urgent)
        changed = [(*_state(row), pk) for pk, row in self._rows.items() if _state(row) != self._before[pk]]
        for values in changed:
            statements.run(_UPDATE, *values)


@contextmanager
def locked(*user_ids: UUID | None, skip_locked: bool = False, repeatable: bool = False) -> Iterator[Mailboxes]:
    """One transaction that holds these mailboxes. Name all that it needs at once, and never nest it.

    One statement in id order cannot deadlock with another. A plain FOR UPDATE could: it conflicts with the
    deferred foreign-key checks of other transactions' deliveries.

    One that is `repeatable` does not wait for the disk. It must acknowledge nothing and send nothing, so that if a
    crash of the database undoes it, it is simply done again. Any later ordinary commit makes it durable too.
    """
    with transaction.atomic():
        rows = statements.run(_LOCK + "SKIP LOCKED" * skip_locked, repeatable, [pk for pk in user_ids if pk])
        mailboxes = Mailboxes(map(_MAILBOX.read, rows))
        yield mailboxes
        mailboxes.write()


@contextmanager
def acting_as(user: User, *peers: UUID | None) -> Iterator[Mailboxes]:
    """`locked`, for a user's own action. The lock keeps a retirement from slipping in before it commits."""
    with locked(user.pk, *peers) as mailboxes:
        if not mailboxes.is_active(user.pk):
            raise Conflict("This user is disabled or retired.")
        yield mailboxes


def unread(user_id: UUID) -> QuerySet[Delivery]:
    return Delivery.objects.filter(mailbox=user_id, outcome=Delivery.Outcome.UNREAD)


def send_wake(mailbox: Mailbox) -> None:
    now = timezone.now()
    mailbox.queued_at = now
    queue.send_after_commit(
        "agents.wake",
        str(mailbox.pk),
        queue=queue.LIVE if mailbox.urgent else queue.BULK,
        countdown=((mailbox.due_at or now) - now).total_seconds(),
    )


def listen_now() -> None:
    """Bring scheduled listening forward for everyone. Parked mail stays parked."""
    later = Delivery.objects.filter(outcome=Delivery.Outcome.UNREAD, parked=False, due_at__gt=timezone.now() + NEAR)
    for user_id in set(later.values_list("mailbox", flat=True)):
        with locked(user_id) as mailboxes:
            if later.filter(mailbox=user_id).update(due_at=timezone.now()):
                mailboxes.reschedule(user_id)


def _call_for_wake(mailbox: Mailbox, due_at: datetime, *, urgent: bool) -> None:
    # A claimed mailbox is left alone: its settlement looks for new mail under this same lock.
    if mailbox.paused or not mailbox.active or mailbox.execution_id:
        return
    due_at = max(due_at, mailbox.resting_until or due_at)
    sooner = mailbox.due_at is None or due_at < mailbox.due_at
    near = due_at <= timezone.now() + NEAR
    overtakes = near and urgent and not mailbox.urgent
    if sooner:
        mailbox.due_at = due_at
    if sooner or overtakes:
        mailbox.urgent = urgent or (mailbox.urgent and mailbox.queued_at is not None)
        if near:
            send_wake(mailbox)


def _state(mailbox: Mailbox) -> tuple[object, ...]:
    return tuple(getattr(mailbox, name) for name in _COLUMNS)
