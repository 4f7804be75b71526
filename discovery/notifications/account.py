"""This app's share of a user's export and erasure. Channels' addresses and secrets are never exported."""

from typing import Any

from discovery.notifications.models import Announcement, AtomFeed, Channel, Discretion, Hours, Notice
from discovery.notifications.notices import open_notices
from network.mailboxes import Mailboxes
from network.models import User

EXPORTED = (Channel, Hours, AtomFeed, Discretion, Notice)
ERASED = (*EXPORTED, Announcement)


def export(user: User) -> dict[str, Any]:
    return {
        "notifications.json": {
            "channels": user.channels.order_by("created_at").values("kind", "label", "pace", "state", "created_at"),
            "hours": Hours.objects.filter(user=user).values("digest_at", "quiet_from", "quiet_until").first(),
            "atom_feed": AtomFeed.objects.filter(user=user).values("created_at").first(),
            "discreet_interests": Discretion.objects.filter(interest__user=user).values_list("pk", flat=True),
            "notices": open_notices(viewer=user).values("text", "created_at"),
        }
    }


def erase(mailboxes: Mailboxes, user: User) -> None:
    """A mark of discretion goes with its interest."""
    for model in (Channel, Hours, AtomFeed, Notice):
        model.objects.filter(user=user).delete()
