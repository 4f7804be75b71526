"""Pause, resume and retry, for one agent and for all of them."""

from django.utils import timezone

from agents.claims import OPEN
from agents.communication.effects import INTEREST_BLOCKED
from agents.models import GlobalPause, Wake
from network.mailboxes import acting_as
from network.models import Delivery, User


def pause_agent(*, user: User) -> None:
    with acting_as(user) as mailboxes:
        mailbox = mailboxes[user.pk]
        mailbox.paused, mailbox.execution_id, mailbox.lease_expires_at = True, None, None
        user.wakes.filter(state__in=OPEN).update(
            state=Wake.State.CANCELLED, outcome="paused", finished_at=timezone.now()
        )
        mailboxes.reschedule(user.pk)


def resume_agent(*, user: User) -> None:
    with acting_as(user) as mailboxes:
        mailboxes[user.pk].paused = False
        mailboxes.reschedule(user.pk)


def retry_agent(*, user: User) -> int:
    """Try at once what was set aside or is waiting out an outage. Returns how many had been set aside."""
    with acting_as(user) as mailboxes:
        retried = Delivery.objects.filter(mailbox=user.pk, outcome=Delivery.Outcome.SET_ASIDE).update(
            outcome=Delivery.Outcome.UNREAD, reason="", failures=0, handled_at=None, parked=False, due_at=timezone.now()
        )
        mailboxes.unpark(Delivery.objects.filter(reason=INTEREST_BLOCKED), of=user.pk)
        mailboxes[user.pk].resting_until = None
        mailboxes.reschedule(user.pk)
        return retried


def pause_everyone() -> None:
    """Running wakes stop at settlement. Mailboxes stay due, and personal pauses are untouched."""
    GlobalPause.objects.get_or_create()


def resume_everyone() -> None:
    """The next sweep wakes whoever is due."""
    GlobalPause.objects.all().delete()
