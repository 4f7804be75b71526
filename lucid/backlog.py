"""How much work is waiting, and how the latest went. Nothing here reads a table's history."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Min, Q, QuerySet, Sum
from django.utils import timezone

from agents.models import GlobalPause, Spending, Wake
from network.matching import unmatched_offers, unmatched_requests
from network.models import Delivery, Mailbox


@dataclass(frozen=True)
class Backlog:
    due_mailboxes: int
    oldest_due_seconds: float
    unread_deliveries: int
    set_aside_deliveries: int
    unmatched: int
    paused: bool


def describe_backlog() -> Backlog:
    """Each count is answered by a partial index."""
    now = timezone.now()
    due = Mailbox.objects.filter(due_at__lte=now).aggregate(count=Count("pk"), since=Min("due_at", default=now))
    return Backlog(
        due_mailboxes=due["count"],
        oldest_due_seconds=(now - due["since"]).total_seconds(),
        unread_deliveries=Delivery.objects.filter(outcome=Delivery.Outcome.UNREAD).count(),
        set_aside_deliveries=Delivery.objects.filter(outcome=Delivery.Outcome.SET_ASIDE).count(),
        unmatched=unmatched_requests().count() + unmatched_offers().count(),
        paused=GlobalPause.objects.exists(),
    )


def wake_outcomes(*, since: datetime) -> list[tuple[str, str, int]]:
    recent = _latest(Wake.objects.all(), after=Q(started_at__lt=since))
    return list(recent.values_list("state", "outcome").annotate(count=Count("pk")).order_by("state", "outcome"))


def tokens_today() -> int:
    today = _latest(Spending.objects.all(), after=Q(day__lt=timezone.now().date()))
    return int(today.aggregate(sum=Sum("tokens", default=0))["sum"])


def _latest(rows: QuerySet[Any], *, after: Q) -> QuerySet[Any]:
    """Ids rise with time, so walking back along the primary key to the first older row needs no other index."""
    return rows.filter(pk__gt=rows.filter(after).order_by("-pk").values_list("pk", flat=True).first() or 0)
