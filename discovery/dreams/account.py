"""This app's share of a user's export and erasure. A dream's files are exported and erased as artifacts."""

from typing import Any

from discovery.dreams.models import DismissedTheme, Dream, Entry, Pulse
from network.mailboxes import Mailboxes
from network.models import User

EXPORTED = (Entry, Dream, DismissedTheme)
ERASED = (Entry, Dream, DismissedTheme, Pulse)


def export(user: User) -> dict[str, Any]:
    entries, dreams = user.absorbed.order_by("created_at"), user.dreams.order_by("created_at")
    return {
        "absorbed.json": entries.values("id", "type", "content", "source", "archived", "created_at"),
        "dreams.json": dreams.values("id", "summary", "language", "keywords", "sources", "created_at"),
        "dismissed-themes.json": user.dismissed_themes.order_by("term").values("term"),
    }


def erase(mailboxes: Mailboxes, user: User) -> None:
    for model in ERASED:
        model.objects.filter(user=user).delete()
