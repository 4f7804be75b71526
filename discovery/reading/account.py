"""This app's share of a user's erasure. All that it holds is in the export already, as interests and findings."""

from typing import Any

from discovery.models import Interest
from discovery.reading.clippings import erase_clippings
from discovery.reading.models import Clipping, Watch
from network.mailboxes import Mailboxes
from network.models import User

EXPORTED = ()
ERASED = (Watch, Clipping)


def export(user: User) -> dict[str, Any]:
    return {}


def erase(mailboxes: Mailboxes, user: User) -> None:
    erase_clippings(user.interests.all())


def erase_interest(mailboxes: Mailboxes, interest: Interest) -> None:
    erase_clippings(Interest.objects.filter(pk=interest.pk))
