"""This app's share of a user's export and erasure. The notes themselves are inputs."""

from typing import Any

from django.db.models import F

from network.imports.models import Chunk, Entry, Import, Note
from network.mailboxes import Mailboxes
from network.models import User

EXPORTED = (Import, Note)
ERASED = (Import, Note, Chunk, Entry)


def export(user: User) -> dict[str, Any]:
    fields = ["id", "name", "sharing", "stage", "added", "replaced", "reasons", "problems", "created_at"]
    return {
        "imports.json": {
            "imports": user.imports.order_by("created_at").values(*fields),
            "inputs": Note.objects.filter(batch__user=user).values("input", import_id=F("batch")),
        }
    }


def erase(mailboxes: Mailboxes, user: User) -> None:
    user.imports.all().delete()
