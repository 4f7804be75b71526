"""This app's share of a user's export and erasure."""

from typing import Any
from uuid import UUID

from agents.triggers.deeds import notice_key
from agents.triggers.models import Deed, Run, Sighting, Trigger
from discovery.models import Interest
from discovery.notifications.models import Notice
from network.mailboxes import Mailboxes
from network.models import Input, User
from network.tokens import digest

EXPORTED = (Trigger, Run)
ERASED = (Trigger, Run, Sighting)


def export(user: User) -> dict[str, Any]:
    when = ["cron", "at", "event_type", "condition", "paused"]
    what = ["intent", "deed", "interest", "sharing", "script"]
    runs = Run.objects.filter(trigger__user=user).order_by("created_at")
    return {
        "triggers.json": {
            "triggers": Trigger.objects.filter(user=user)
            .order_by("created_at")
            .values("id", "name", *when, *what, "created_at"),
            "runs": runs.values("trigger", "slot", "outcome", "detail", "output", "created_at", "finished_at"),
        }
    }


def erase(mailboxes: Mailboxes, user: User) -> None:
    Trigger.objects.filter(user=user).delete()


def erase_interest(mailboxes: Mailboxes, interest: Interest) -> None:
    # Without its interest, a brief of one would silently become a brief of all.
    Trigger.objects.filter(interest=interest, deed=Deed.BRIEF).update(deed="")
    _erase_echoes(interest.user_id, interest.pk)


def erase_input(mailboxes: Mailboxes, told: Input) -> None:
    _erase_echoes(told.user_id, told.pk)


def _erase_echoes(user_id: UUID, subject: UUID) -> None:
    """A script's output and a notice may repeat the words of the event that set them off."""
    if runs := list(Run.objects.filter(trigger__user=user_id, source__subject=subject).only("pk")):
        Run.objects.filter(pk__in=[run.pk for run in runs]).update(output="")
        Notice.objects.filter(user=user_id, key__in=[digest(notice_key(run)) for run in runs]).update(text="")
