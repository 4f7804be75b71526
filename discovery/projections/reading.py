"""Findings as they are listed and read, each beside the interest that it is for."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.paginator import Page
from django.db.models import Exists, OuterRef, QuerySet

from discovery.models import Citation, Finding, Interest
from discovery.projections.cycles import RemarkView, describe_remark
from discovery.projections.findings import FindingView, describe_findings
from network.models import Event, User
from network.projections.listing import containing, page_of

SHELVES = {"": "All", "new": "New", "saved": "Saved", "dismissed": "Dismissed"}
FEEDBACK_SHOWN = 10


@dataclass(frozen=True)
class Card:
    finding: FindingView
    interest: str


def list_findings(
    *, viewer: User, shelf: str = "", search: str = "", interest: Interest | None = None, number: str | None = None
) -> Page[Card]:
    """Dismissed findings are on their own shelf, and no other."""
    rows = _findings(viewer)
    rows = rows.filter(state=shelf) if shelf else rows.exclude(state=Finding.State.DISMISSED)
    if interest:
        rows = rows.filter(interest=interest)
    if search:
        by_name = Citation.objects.filter(containing(search, "author__display_name"), finding=OuterRef("pk"))
        rows = rows.filter(containing(search, "text", "interest__text") | Exists(by_name))
    return page_of(rows, number, describe_cards)


def newest_unread(*, viewer: User, limit: int) -> list[Card]:
    return describe_cards(list(_findings(viewer).filter(state=Finding.State.NEW)[:limit]))


def describe_cards(findings: Sequence[Finding]) -> list[Card]:
    return [Card(view, row.interest.text) for row, view in zip(findings, describe_findings(findings), strict=True)]


def describe_feedback(*, finding: Finding) -> list[RemarkView]:
    given = Event.objects.filter(subject=finding.interest_id, kind=Event.Kind.FEEDBACK_GIVEN, reply_to=finding.event_id)
    return [describe_remark(event) for event in given.exclude(text="").order_by("-created_at")[:FEEDBACK_SHOWN]]


def _findings(viewer: User) -> QuerySet[Finding]:
    return viewer.findings.select_related("interest").defer("vector").order_by("-created_at", "pk")
