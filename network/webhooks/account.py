"""This app's share of a user's export and erasure. No secret is exported."""

from typing import Any

from network.mailboxes import Mailboxes
from network.models import User
from network.webhooks.models import Credential, Receipt, RefusalCount, Webhook
from network.webhooks.receiving import WEBHOOK_RECEIVED

EXPORTED = (Webhook, Credential, Receipt, RefusalCount)
ERASED = (Webhook, Credential, Receipt, RefusalCount)


def export(user: User) -> dict[str, Any]:
    fields = ["id", "name", "scheme", "event_type", "sharing", "deduplicate", "credential__name", "created_at"]
    events = user.events.filter(kind=WEBHOOK_RECEIVED).exclude(text="").order_by("created_at")
    return {
        "webhooks.json": {
            "webhooks": user.webhooks.order_by("created_at").values(*fields),
            "accepted": Receipt.objects.filter(webhook__user=user).values("webhook", "input", "resends", "created_at"),
            "refused": RefusalCount.objects.filter(webhook__user=user).values("webhook", "reason", "count", "last_at"),
            "events": events.values("subject", "payload", "created_at"),
        }
    }


def erase(mailboxes: Mailboxes, user: User) -> None:
    user.webhooks.all().delete()
    user.credentials.all().delete()
