"""A run's life, and the event that records each turn of it. Callers hold the user's mailbox."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from agents.triggers.models import COMPLETED, FIRED, STARTED, Run, Trigger
from network.mailboxes import Mailboxes
from network.models import Delivery, Event


def fire(
    mailboxes: Mailboxes,
    trigger: Trigger,
    *,
    slot: datetime | None = None,
    source: Event | None = None,
    chain: Sequence[UUID] = (),
    from_peer: bool = False,
) -> Run:
    firing = Event.objects.create(
        kind=FIRED, author_id=trigger.user_id, subject=trigger.pk, reply_to=source.pk if source else None
    )
    # A script may be slow, so it queues with the bulk of inputs and never ahead of a person's own request.
    mailboxes.deliver(
        firing, to=trigger.user_id, lane=Delivery.Lane.INPUT if trigger.script else Delivery.Lane.INTEREST
    )
    return trigger.runs.create(firing=firing, slot=slot, source=source, chain=list(chain), from_peer=from_peer)


def start(run: Run) -> None:
    run.outcome = Run.Outcome.RUNNING
    run.save(update_fields=["outcome"])
    Event.objects.create(kind=STARTED, author_id=run.trigger.user_id, subject=run.trigger_id, reply_to=run.firing_id)


def complete(run: Run, outcome: Run.Outcome, detail: str, output: str = "") -> None:
    trigger = run.trigger
    run.outcome, run.detail, run.output, run.finished_at = outcome, detail, output, timezone.now()
    run.save(update_fields=["outcome", "detail", "output", "finished_at"])
    Event.objects.create(
        kind=COMPLETED,
        author_id=trigger.user_id,
        subject=trigger.pk,
        reply_to=run.firing_id,
        text=f"“{trigger.name}” ran. {detail}",
        payload={"trigger_id": str(trigger.pk), "name": trigger.name, "outcome": outcome},
    )


def call_off(mailboxes: Mailboxes, trigger: Trigger, runs: QuerySet[Run], detail: str) -> None:
    """Those that have not started never will. A wake that is reading one drops its effect."""
    waiting = runs.filter(outcome=Run.Outcome.WAITING)
    mail = Delivery.objects.filter(event__in=waiting.values("firing"))
    mailboxes.close(mail, of=trigger.user_id, outcome=Delivery.Outcome.SUPERSEDED)
    waiting.update(outcome=Run.Outcome.SKIPPED, detail=detail, finished_at=timezone.now())


def unfinished(firing_id: UUID) -> Run | None:
    related = Run.objects.select_related("trigger__user", "trigger__interest", "source")
    return related.filter(firing=firing_id, finished_at=None).first()
