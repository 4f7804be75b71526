"""This app's share of a user's export and erasure."""

from typing import Any

from network.feeds.models import Entry, Feed, Subscription
from network.feeds.projections import export_opml
from network.feeds.subscriptions import unsubscribe
from network.mailboxes import Mailboxes
from network.models import User

EXPORTED = (Subscription, Feed)
ERASED = (Subscription, Feed, Entry)


def export(user: User) -> dict[str, Any]:
    return {"feeds.opml": export_opml(viewer=user)}


def erase(mailboxes: Mailboxes, user: User) -> None:
    unsubscribe(subscriptions=user.subscriptions.all())
