"""One interest's working note, its earlier cycles, and what came of the user's latest words."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import F, Window
from django.db.models.functions import RowNumber

from discovery.models import Finding, Interest
from discovery.notes import REMARKS, current_notes
from network.models import Event, Request

HISTORY = 5
SHOWN_PER_CYCLE = 10
REMARKS_READ = 100


@dataclass(frozen=True)
class Said:
    id: UUID
    text: str
    created_at: datetime


@dataclass(frozen=True)
class RemarkView:
    kind: str  # "guidance" or "feedback"
    text: str
    verdict: str
    created_at: datetime

    @property
    def verdict_in_words(self) -> str:
        return Finding.Verdict(self.verdict).label.capitalize() if self.verdict else ""


@dataclass(frozen=True)
class Cycle:
    request: Said
    started_by: str  # "interest" or "check"
    guidance: tuple[RemarkView, ...]  # given since the cycle before, so this was the first to carry it
    findings: tuple[Said, ...]


@dataclass(frozen=True)
class FollowThrough:
    """Each of the last three is empty until it has happened."""

    remark: RemarkView
    note: str | None
    request: Said | None
    finding: Said | None


@dataclass(frozen=True)
class Story:
    note: Said | None
    history: tuple[Cycle, ...]  # newest first
    follow_through: FollowThrough | None


def describe_story(*, interest: Interest) -> Story:
    note = current_notes([interest.pk]).first()
    published = Request.objects.filter(interest_id=interest.pk).select_related("cause").defer("vector")
    # Besides the open request, one more than is shown: it bounds the guidance that the oldest carried.
    requests = list(published.order_by("-created_at")[: HISTORY + 2])
    remarks = list(Event.objects.filter(subject=interest.pk, kind__in=REMARKS).order_by("-created_at")[:REMARKS_READ])
    place = Window(RowNumber(), partition_by=F("request"), order_by="-created_at")
    ranked = interest.findings.only("text", "request", "created_at", "interest").annotate(place=place)
    findings: list[Finding] = list(ranked.filter(place__lte=SHOWN_PER_CYCLE).order_by("-created_at"))
    cycles = [
        _cycle(request, before, remarks, findings)
        for request, before in zip(requests, [*requests[1:], None], strict=False)
        if request.state != Request.State.OPEN
    ]
    return Story(
        note=_said(note) if note else None,
        history=tuple(cycles[:HISTORY]),
        follow_through=_follow_through(remarks[0], note, requests, findings) if remarks else None,
    )


def _cycle(request: Request, before: Request | None, remarks: list[Event], findings: list[Finding]) -> Cycle:
    carried = [
        describe_remark(remark)
        for remark in reversed(remarks)
        if remark.created_at <= request.created_at and (before is None or remark.created_at > before.created_at)
    ]
    return Cycle(
        request=_said(request),
        started_by="check" if request.cause.kind == Event.Kind.CHECK_ASKED else "interest",
        guidance=tuple(carried),
        findings=tuple(_said(finding) for finding in findings if finding.request_id == request.pk),
    )


def _follow_through(
    remark: Event, note: Event | None, requests: list[Request], findings: list[Finding]
) -> FollowThrough:
    if note is None or remark.pk not in note.sources:
        return FollowThrough(describe_remark(remark), None, None, None)
    return FollowThrough(
        remark=describe_remark(remark),
        note=note.text,
        request=next((_said(one) for one in requests if one.created_at > note.created_at), None),
        finding=next((_said(one) for one in findings if one.created_at > note.created_at), None),
    )


def _said(row: Event | Request | Finding) -> Said:
    return Said(row.pk, row.text, row.created_at)


def describe_remark(event: Event) -> RemarkView:
    kind = "guidance" if event.kind == Event.Kind.GUIDANCE_GIVEN else "feedback"
    return RemarkView(kind, event.text, event.payload.get("verdict", ""), event.created_at)
