"""How many more feed findings an interest may have just now."""

from collections import Counter
from datetime import datetime, timedelta

from django.conf import settings

from discovery.models import Citation
from discovery.reading.models import Watch
from network.models import Contribution

DAY = timedelta(days=1)
# Entries that are turned down cost no finding, but they do cost the agent's time.
REVIEWS_PER_DAY = 40


class Allowance:
    """An entry under review holds a place, and gives it back unless it begins a finding. Use it under the lock."""

    def __init__(self, watch: Watch, now: datetime) -> None:
        pending = watch.clippings.filter(contribution__outcome=Contribution.Outcome.PENDING)
        under_review = list(pending.values_list("opening", "created_at"))
        found = _todays_findings(watch, now)
        self.under_review_since = max((created_at for _, created_at in under_review), default=None)
        self._reviews = list(watch.clippings.filter(created_at__gt=now - DAY).values_list("created_at", flat=True))
        self._taken = Counter(opening for opening, _ in under_review + found)
        self.grows_at = min([now, *self._reviews, *(created_at for _, created_at in found)]) + DAY
        self._now = now

    def take(self, opening: datetime | None) -> bool:
        """Each opening has its first few, and other entries the daily number. Together a day has one lot of each."""
        first, daily = settings.LUCID_FIRST_FEED_FINDINGS, settings.LUCID_FEED_FINDINGS_PER_DAY
        if self._taken[opening] >= (first if opening else daily) or self._taken.total() >= first + daily:
            return False
        if len(self._reviews) >= max(REVIEWS_PER_DAY, 2 * (first + daily)):
            return False
        self._taken[opening] += 1
        self._reviews.append(self._now)
        self.under_review_since = self._now
        return True


def _todays_findings(watch: Watch, now: datetime) -> list[tuple[datetime | None, datetime]]:
    citations = Citation.objects.filter(finding__interest=watch.pk, finding__created_at__gt=now - DAY)
    beginnings = citations.order_by("finding", "pk").distinct("finding")
    rows = beginnings.values_list("author", "contribution__clipping__opening", "finding__created_at")
    return [(opening, created_at) for author, opening, created_at in rows if author is None]
