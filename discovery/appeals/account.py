"""This app's share of a user's export and erasure. An asker's export says nothing of who was shown their request."""

from typing import Any

from discovery.appeals.choices import is_willing
from discovery.appeals.models import Appeal, OptOut, Showing
from discovery.appeals.projections import describe_showings
from network.mailboxes import Mailboxes
from network.models import User

EXPORTED = (Appeal, Showing, OptOut)
ERASED = (Appeal, Showing, OptOut)


def export(user: User) -> dict[str, Any]:
    return {
        "can-you-help.json": {
            "willing": is_willing(user=user),
            "my_interests": Appeal.objects.filter(interest__user=user).values("interest_id", "created_at"),
            "answered": describe_showings(
                Showing.objects.filter(user=user, state=Showing.State.ANSWERED).order_by("created_at")
            ),
        }
    }


def erase(mailboxes: Mailboxes, user: User) -> None:
    """Others' showings of the user's requests hold no words, and stay to count towards their week."""
    Appeal.objects.filter(interest__user=user).delete()
    Showing.objects.filter(user=user).delete()
    OptOut.objects.filter(user=user).delete()
