"""Findings, each with the path that it travelled."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from discovery.models import Citation, Finding
from network.models import Event, User


@dataclass(frozen=True)
class FeedEntry:
    feed: str
    title: str
    link: str
    published: datetime | None


@dataclass(frozen=True)
class Origin:
    """An originating contribution, as it was delivered."""

    id: UUID
    user_id: UUID | None
    display_name: str
    synthetic: bool
    text: str
    role: str  # "reply" or "ambient"
    request: str  # the words that it answered
    sent_at: datetime
    entry: FeedEntry | None  # instead of a user


@dataclass(frozen=True)
class FindingView:
    id: UUID
    interest_id: UUID
    request_id: UUID | None
    text: str
    speaks_to: str
    state: str
    verdict: str
    created_at: datetime
    origins: tuple[Origin, ...]


def describe_findings(findings: Iterable[Finding]) -> list[FindingView]:
    findings = list(findings)
    citations = (
        Citation.objects.filter(finding__in=[finding.pk for finding in findings])
        .select_related("author", "contribution__event", "contribution__request")
        .defer("contribution__request__vector", "author__private_context")
        .order_by("pk")
    )
    origins: dict[UUID, list[Origin]] = {finding.pk: [] for finding in findings}
    for citation in citations:
        origins[citation.finding_id].append(_origin(citation))
    return [
        FindingView(
            id=finding.pk,
            interest_id=finding.interest_id,
            request_id=finding.request_id,
            text=finding.text,
            speaks_to=finding.speaks_to,
            state=finding.state,
            verdict=finding.verdict,
            created_at=finding.created_at,
            origins=tuple(origins[finding.pk]),
        )
        for finding in findings
    ]


def _origin(citation: Citation) -> Origin:
    contribution, author = citation.contribution, citation.author
    assert contribution.event
    entry = None if author else _feed_entry(contribution.event.payload)
    return Origin(
        id=contribution.pk,
        user_id=citation.author_id,
        display_name=author.credited_name if author else f"your feed {entry.feed if entry else ''}".strip(),
        synthetic=author is not None and author.kind == User.Kind.SYNTHETIC,
        text=citation.text,
        role="reply" if contribution.event.kind == Event.Kind.REPLY_SENT else "ambient",
        request=contribution.request.text if contribution.request else "",
        sent_at=contribution.event.created_at,
        entry=entry,
    )


def _feed_entry(payload: dict[str, str]) -> FeedEntry:
    published = datetime.fromisoformat(payload["published"]) if payload.get("published") else None
    return FeedEntry(payload.get("feed", ""), payload.get("title", ""), payload.get("link", ""), published)
