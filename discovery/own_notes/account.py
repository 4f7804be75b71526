"""This app's share of erasure. It has nothing to export, as all that it holds is made from inputs and interests."""

from typing import Any

from discovery.own_notes.models import Aim, Passage
from network.mailboxes import Mailboxes
from network.models import User

EXPORTED = ()
ERASED = (Passage, Aim)


def export(user: User) -> dict[str, Any]:
    return {}


def erase(mailboxes: Mailboxes, user: User) -> None:
    Passage.objects.filter(user=user).delete()
    Aim.objects.filter(interest__user=user).delete()
