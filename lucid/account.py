"""The admin's history, as a share of a user's export and erasure."""

from typing import Any

from django.contrib.admin.models import LogEntry
from django.db.models import Q

from network.mailboxes import Mailboxes
from network.models import User

EXPORTED = (LogEntry,)
ERASED = (LogEntry,)


def export(user: User) -> dict[str, Any]:
    about = LogEntry.objects.filter(object_id=str(user.pk)).order_by("action_time")
    return {"done-by-administrators.json": about.values("action_time", "change_message")}


def erase(mailboxes: Mailboxes, user: User) -> None:
    LogEntry.objects.filter(Q(user=user) | Q(object_id=str(user.pk))).delete()
