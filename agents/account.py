"""This app's share of a user's export and erasure."""

from typing import Any

from agents.models import Spending, Wake
from network.mailboxes import Mailboxes
from network.models import User

EXPORTED = (Wake, Spending)
ERASED = (Wake, Spending)


def export(user: User) -> dict[str, Any]:
    return {
        "agent-runs.json": user.wakes.order_by("started_at").values(
            "started_at", "state", "outcome", "steps", "tokens"
        ),
        "tokens-spent.json": Spending.objects.filter(user=user).order_by("day").values("day", "tokens"),
    }


def erase(mailboxes: Mailboxes, user: User) -> None:
    user.wakes.all().delete()
    Spending.objects.filter(user=user).delete()
