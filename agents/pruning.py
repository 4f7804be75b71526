"""Old wake records are only of use for diagnostics, and there is one for every wake."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from agents.claims import OPEN
from agents.models import Spending, Wake

BATCH = 5000


def prune_wakes() -> None:
    before = timezone.now() - timedelta(days=settings.LUCID_KEEP_WAKES_DAYS)
    old = Wake.objects.filter(finished_at__lt=before).exclude(state__in=OPEN)
    while batch := list(old.values_list("pk", flat=True)[:BATCH]):
        Wake.objects.filter(pk__in=batch).delete()
    Spending.objects.filter(day__lt=before.date()).delete()
