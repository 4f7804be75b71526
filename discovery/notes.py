"""Guidance and feedback, and the working note that the agent rewrites from them. All three are private events."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet

from discovery.interests import changing
from discovery.models import Finding, Interest
from network import events
from network.mailboxes import Mailboxes
from network.models import Delivery, Event
from network.refusals import Invalid
from network.texts import clean_key, clean_text

REMARKS = (Event.Kind.GUIDANCE_GIVEN, Event.Kind.FEEDBACK_GIVEN)


def give_guidance(*, interest: Interest, text: str, key: str = "") -> tuple[Event, bool]:
    """Returns the event, and whether it is new."""
    text = clean_text(text, field="text", limit=settings.LUCID_MAX_GUIDANCE)
    with changing(interest) as mailboxes:
        return _remark(mailboxes, interest, kind=Event.Kind.GUIDANCE_GIVEN, text=text, key=key, payload={})


def give_feedback(*, finding: Finding, text: str = "", verdict: str = "", key: str = "") -> tuple[Event, bool]:
    """A verdict alone is feedback too. Returns the event, and whether it is new."""
    if verdict and verdict not in Finding.Verdict.values:
        raise Invalid(f"Choose one of {', '.join(Finding.Verdict.values)}.", field="verdict")
    text = clean_text(text, field="text", limit=settings.LUCID_MAX_GUIDANCE, optional=bool(verdict))
    with changing(finding.interest) as mailboxes:
        event, new = _remark(
            mailboxes,
            finding.interest,
            kind=Event.Kind.FEEDBACK_GIVEN,
            text=text,
            key=key,
            payload={"verdict": verdict, "finding": str(finding.pk)},
            reply_to=finding.event_id,
        )
        if new and verdict:
            finding.verdict = verdict
            finding.save(update_fields=["verdict"])
        return event, new


def current_notes(interest_ids: Collection[UUID]) -> QuerySet[Event]:
    notes = Event.objects.filter(subject__in=interest_ids, kind=Event.Kind.NOTE_REWRITTEN)
    return notes.order_by("subject", "-created_at").distinct("subject")


def record_note(*, interest: Interest, text: str, remarks: list[UUID]) -> None:
    Event.objects.create(
        kind=Event.Kind.NOTE_REWRITTEN, author_id=interest.user_id, subject=interest.pk, text=text, sources=remarks
    )


def blocked_interests(*, user_id: UUID, interests: Collection[Interest]) -> set[UUID]:
    """Those that the agent may not act on: not open, or with guidance that it has failed to take in."""
    if not interests:
        return set()
    failed = Delivery.objects.filter(mailbox=user_id, outcome=Delivery.Outcome.SET_ASIDE, lane=Delivery.Lane.GUIDANCE)
    unguided = set(failed.values_list("event__subject", flat=True))
    return {one.pk for one in interests if one.state != Interest.State.OPEN or one.pk in unguided}


def _remark(
    mailboxes: Mailboxes,
    interest: Interest,
    *,
    kind: str,
    text: str,
    key: str,
    payload: dict[str, Any],
    reply_to: UUID | None = None,
) -> tuple[Event, bool]:
    key, user = clean_key(key), interest.user
    if earlier := events.first_use(user=user, key=key, kind=kind, text=text, payload=payload, subject=interest.pk):
        return earlier, False
    event = Event.objects.create(
        kind=kind, author=user, subject=interest.pk, text=text, payload=payload, reply_to=reply_to, key=key
    )
    mailboxes.deliver(event, to=user.pk, lane=Delivery.Lane.GUIDANCE)
    return event, True
