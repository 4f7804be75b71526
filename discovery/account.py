"""This app's share of a user's export and erasure."""

from typing import Any

from discovery.models import Citation, Finding, Interest
from discovery.projections.findings import describe_findings
from network.mailboxes import Mailboxes
from network.models import Event, User

EXPORTED = (Interest, Finding, Citation)
ERASED = (Interest, Finding, Citation)


def export(user: User) -> dict[str, Any]:
    private = (Event.Kind.GUIDANCE_GIVEN, Event.Kind.FEEDBACK_GIVEN, Event.Kind.NOTE_REWRITTEN)
    return {
        "interests.json": user.interests.order_by("created_at").values(
            "id", "text", "wording", "sharing", "state", "created_at"
        ),
        "findings.json": describe_findings(user.findings.defer("vector").order_by("created_at")),
        "guidance-and-notes.json": user.events.filter(kind__in=private)
        .exclude(text="", payload={})
        .order_by("created_at")
        .values("subject", "kind", "text", "payload", "created_at"),
    }


def erase(mailboxes: Mailboxes, user: User) -> None:
    user.interests.all().delete()
