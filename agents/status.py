"""How one user's agent is doing, and whether the whole network has anything left to do."""

from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db.models import Exists, Q
from django.utils import timezone

from agents import budgets
from agents.models import GlobalPause
from network.mailboxes import NEAR
from network.matching import unmatched_offers, unmatched_requests
from network.models import Delivery, Mailbox, User


@dataclass(frozen=True)
class AgentStatus:
    paused: bool
    everyone_paused: bool
    set_aside: int
    resting_until: datetime | None
    resting_because: str
    tokens_spent: int | None  # today; empty with the local brain, which spends none
    token_budget: int | None


def describe_agent(*, user: User) -> AgentStatus:
    mailbox = Mailbox.objects.get(pk=user.pk)
    resting = mailbox.resting_until is not None and mailbox.resting_until > timezone.now()
    hosted = settings.LUCID_BRAIN == "openai"
    latest = user.wakes.order_by("-started_at").values_list("outcome", flat=True)
    return AgentStatus(
        paused=mailbox.paused,
        everyone_paused=GlobalPause.objects.exists(),
        set_aside=mailbox.deliveries.filter(outcome=Delivery.Outcome.SET_ASIDE).count(),
        resting_until=mailbox.resting_until if resting else None,
        resting_because=(latest.first() or "") if resting else "",
        tokens_spent=budgets.tokens_spent(user_id=user.pk) if hosted else None,
        token_budget=settings.LUCID_DAILY_TOKENS if hosted else None,
    )


def is_idle() -> bool:
    """One statement, so that work passing from one kind to another cannot slip between two looks."""
    due = Q(due_at__lte=timezone.now() + NEAR) & ~Exists(GlobalPause.objects.all())
    busy = Mailbox.objects.filter(due | Q(lease_expires_at__isnull=False)).values("pk")[:1]
    return not list(busy.union(unmatched_requests().values("pk")[:1], unmatched_offers().values("pk")[:1], all=True))
