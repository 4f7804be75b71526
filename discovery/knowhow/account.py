"""This app's share of a user's export and erasure."""

from typing import Any

from discovery.knowhow.models import Knowhow, Use
from discovery.knowhow.pieces import erase_knowhow
from discovery.models import Interest
from network.mailboxes import Mailboxes
from network.models import User

EXPORTED = (Knowhow, Use)
ERASED = (Knowhow, Use)


def export(user: User) -> dict[str, Any]:
    pieces = Knowhow.objects.filter(user=user).order_by("created_at")
    return {
        "knowhow.json": pieces.values("id", "name", "description", "body", "learned_from", "created_at"),
        "knowhow-used.json": Use.objects.filter(knowhow__user=user).values("knowhow_id", "interest_id", "at"),
    }


def erase(mailboxes: Mailboxes, user: User) -> None:
    Knowhow.objects.filter(user=user).delete()


def erase_interest(mailboxes: Mailboxes, interest: Interest) -> None:
    for knowhow in Knowhow.objects.filter(user=interest.user, learned_from__contains=[interest.pk]):
        erase_knowhow(mailboxes, knowhow=knowhow)
