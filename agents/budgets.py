"""Each user's daily allowance of a hosted model's tokens."""

from uuid import UUID

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from agents.models import Spending


def tokens_spent(*, user_id: UUID) -> int:
    today = Spending.objects.filter(user=user_id, day=timezone.now().date())
    return today.values_list("tokens", flat=True).first() or 0


def tokens_left(*, user_id: UUID) -> int:
    return max(settings.LUCID_DAILY_TOKENS - tokens_spent(user_id=user_id), 0)


def spend_tokens(*, user_id: UUID, tokens: int) -> None:
    if tokens:
        spending, _ = Spending.objects.get_or_create(user_id=user_id, day=timezone.now().date())
        Spending.objects.filter(pk=spending.pk).update(tokens=F("tokens") + tokens)
