"""Export and erasure of a whole account. Each app does its share in its `account` module."""

import json
import zipfile
from dataclasses import asdict, is_dataclass
from typing import IO, Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet

from discovery.models import Finding
from network import events
from network.mailboxes import locked
from network.models import Event, User
from network.shares import shares
from network.users import set_status

REMOVAL_BATCH = 200


def export_account(*, user: User, to: IO[bytes]) -> None:
    """An app's `export` maps file names to bytes, or to data that is written as JSON."""
    with zipfile.ZipFile(to, "w", zipfile.ZIP_DEFLATED) as archive:
        for share in shares():
            for name, content in share.export(user).items():
                is_file = isinstance(content, bytes)
                archive.writestr(
                    name, content if is_file else json.dumps(content, default=_plain, ensure_ascii=False, indent=1)
                )


def retire_user(*, user: User) -> None:
    """All that remains is a nameless row, and words that another user's finding already cites."""
    with locked(user.pk) as mailboxes:
        user.refresh_from_db()
        if user.status == User.Status.RETIRED:
            return
        set_status(mailboxes, user=user, status=User.Status.RETIRED)
        for share in shares():
            share.erase(mailboxes, user)


def remove_ingress_users(*, prefix: str = "") -> int:
    """Remove simulated users without trace, and with them the findings that cited nobody else."""
    users = User.objects.filter(from_ingress=True)
    ids = list((users.filter(registration_key__startswith=prefix) if prefix else users).values_list("pk", flat=True))
    for start in range(0, len(ids), REMOVAL_BATCH):
        batch = ids[start : start + REMOVAL_BATCH]
        with locked(*batch) as mailboxes:
            for user in User.objects.filter(pk__in=batch):
                if user.status != User.Status.RETIRED:
                    set_status(mailboxes, user=user, status=User.Status.RETIRED)
    # Nobody writes to a mailbox that is not active, so from here on nothing new can point at these users.
    for start in range(0, len(ids), REMOVAL_BATCH):
        batch = ids[start : start + REMOVAL_BATCH]
        with locked(*batch):
            # The database lets an event go only while it can see whose it was.
            Event.objects.filter(author__in=batch).delete()
            User.objects.filter(pk__in=batch).delete()
            orphans = Finding.objects.filter(citations=None)
            events.blank(Event.objects.filter(finding__in=orphans))
            orphans.delete()
    return len(ids)


def _plain(value: Any) -> Any:
    if isinstance(value, QuerySet):
        return list(value)
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else DjangoJSONEncoder().default(value)
