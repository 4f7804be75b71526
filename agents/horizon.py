"""What a wake may see: fixed by id when it is claimed, and the same on every retry."""

from dataclasses import dataclass, field

from django.conf import settings
from django.utils import timezone

from discovery.knowhow.recall import current_versions
from discovery.models import Finding
from discovery.notes import REMARKS, current_notes
from network import statements
from network.models import Delivery, Event, Mailbox
from network.statements import Columns

EARLIER_FINDINGS = 100
EARLIER_FEEDBACK = 20
REVIEWED = (Event.Kind.REPLY_SENT, Event.Kind.AMBIENT_CONTRIBUTED)
_DELIVERY, _EVENT = Columns(Delivery, "d"), Columns(Event, "e")
# The batch is cut before the join, or a long backlog would be joined whole.
_WAITING = f"""
    SELECT {_DELIVERY}, {_EVENT} FROM (
        SELECT * FROM network_delivery WHERE mailbox_id = %s AND outcome = 'unread' AND (NOT parked OR due_at <= %s)
        ORDER BY lane, late, sequence LIMIT %s
    ) d, LATERAL (SELECT * FROM network_event WHERE id = d.event_id LIMIT 1) e ORDER BY d.lane, d.late, d.sequence
"""


@dataclass(frozen=True)
class Horizon:
    """The dictionaries are keyed by interest."""

    deliveries: list[int]
    last_sequence: int
    notes: dict[str, str] = field(default_factory=dict)
    findings: dict[str, list[str]] = field(default_factory=dict)
    feedback: dict[str, list[str]] = field(default_factory=dict)
    knowhow: list[str] = field(default_factory=list)


def next_batch(mailbox: Mailbox) -> list[Delivery]:
    """Always a prefix of the waiting mail, so nothing about an interest overtakes its guidance."""
    batch = []
    for row in statements.run(_WAITING, mailbox.pk, timezone.now(), settings.LUCID_WAKE_BATCH):
        batch.append(delivery := _DELIVERY.read(row))
        delivery.event = _EVENT.read(row, after=len(_DELIVERY))
    first_alone = next((place for place, delivery in enumerate(batch) if delivery.alone), len(batch))
    return batch[: max(first_alone, 1)]


def fix_horizon(mailbox: Mailbox, batch: list[Delivery]) -> Horizon:
    horizon = Horizon([delivery.pk for delivery in batch], mailbox.last_sequence)
    reviewed = {one.event.subject for one in batch if one.event.kind in REVIEWED and one.event.subject}
    own = {one.event.subject for one in batch if one.lane < Delivery.Lane.PEER and one.event.subject}
    if reviewed | own:
        notes = current_notes(reviewed | own).values_list("subject", "pk")
        horizon.notes.update({str(subject): str(pk) for subject, pk in notes})
    if reviewed or any(one.event.kind in REMARKS for one in batch):
        horizon.knowhow.extend(current_versions(user_id=mailbox.pk))
    for interest_id in reviewed:
        findings = Finding.objects.filter(interest=interest_id).order_by("-created_at")[:EARLIER_FINDINGS]
        feedback = Event.objects.filter(subject=interest_id, kind=Event.Kind.FEEDBACK_GIVEN).order_by("-created_at")
        horizon.findings[str(interest_id)] = [str(pk) for pk in findings.values_list("pk", flat=True)]
        horizon.feedback[str(interest_id)] = [
            str(pk) for pk in feedback.values_list("pk", flat=True)[:EARLIER_FEEDBACK]
        ]
    return horizon
