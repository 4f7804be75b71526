"""What an administrator sees of interests and findings: weekly counts for the whole network, and nothing else."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from django.db.models import Count, Q
from django.db.models.functions import TruncWeek
from django.utils import timezone

from discovery.models import Finding
from network.models import Event, User

WEEKS = 8
BY_A_PERSON = (
    Event.Kind.INPUT_TOLD,
    Event.Kind.INTEREST_SAVED,
    Event.Kind.CHECK_ASKED,
    Event.Kind.GUIDANCE_GIVEN,
    Event.Kind.FEEDBACK_GIVEN,
    Event.Kind.WORDS_ENTRUSTED,
)


@dataclass(frozen=True)
class Week:
    monday: date
    active_people: int
    findings: int
    useful_findings: int


def weekly_counts() -> list[Week]:
    """Newest first. Synthetic users are not counted."""
    today = timezone.now().date()
    mondays = [today - timedelta(days=today.weekday(), weeks=back) for back in range(WEEKS)]
    since, week = datetime.combine(mondays[-1], time(), UTC), TruncWeek("created_at", tzinfo=UTC)
    acts = Event.objects.filter(author__kind=User.Kind.HUMAN, kind__in=BY_A_PERSON, created_at__gte=since)
    people = acts.values_list(week).annotate(count=Count("author", distinct=True))
    findings = Finding.objects.filter(user__kind=User.Kind.HUMAN, created_at__gte=since).values_list(week)
    counted = findings.annotate(every=Count("pk"), useful=Count("pk", filter=Q(verdict=Finding.Verdict.USEFUL)))
    active = {start.date(): count for start, count in people}
    found = {start.date(): (every, useful) for start, every, useful in counted}
    return [Week(monday, active.get(monday, 0), *found.get(monday, (0, 0))) for monday in mondays]
