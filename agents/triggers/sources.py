"""The events that can set a trigger off, as conditions and scripts see them."""

from typing import Any

from agents.triggers.models import COMPLETED
from network.models import Event
from network.webhooks.receiving import WEBHOOK_RECEIVED

# Any other event type is a webhook's own. The migration's `note_sightings` names the same three.
BUILT_IN = {
    Event.Kind.FINDING_REPORTED: "your agent finds something",
    WEBHOOK_RECEIVED: "any of your webhooks is called",
    COMPLETED: "another trigger has run",
}


def is_erased(event: Event) -> bool:
    return not (event.text or event.payload)


def document(event: Event) -> dict[str, Any]:
    if event.kind == WEBHOOK_RECEIVED:
        return dict(event.payload)
    is_finding = event.kind == Event.Kind.FINDING_REPORTED
    payload = {"text": event.text, "interest_id": str(event.subject)} if is_finding else event.payload
    return {"type": event.kind, "summary": event.text, "headers": {}, "payload": payload}
