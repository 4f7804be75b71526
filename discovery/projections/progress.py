"""Where each interest stands, and the plain sentence that explains its silence."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone

from discovery.models import Finding, Interest
from network.models import Contribution, Delivery, Mailbox, Message, Request, Sharing, User


class Progress(StrEnum):
    PREPARING = "preparing"
    AWAITING_APPROVAL = "awaiting-approval"
    NOT_SHARED = "not-shared"
    WAITING_FOR_NETWORK = "waiting-for-network"
    MESSAGES_PENDING_REVIEW = "messages-pending-review"
    FINDING_REPORTED = "finding-reported"
    REVIEWED_WITHOUT_FINDING = "reviewed-without-finding"


_HEADLINES = {
    Progress.PREPARING: "Preparing",
    Progress.AWAITING_APPROVAL: "Needs your approval",
    Progress.NOT_SHARED: "Not shared",
    Progress.WAITING_FOR_NETWORK: "Listening",
    Progress.MESSAGES_PENDING_REVIEW: "Something came in",
    Progress.FINDING_REPORTED: "Heard back",
    Progress.REVIEWED_WITHOUT_FINDING: "Nothing new yet",
}


@dataclass(frozen=True)
class Wording:
    """A request that was shared, or waits to be."""

    message_id: UUID
    text: str
    removed: tuple[dict[str, str], ...]
    created_at: datetime
    why_held: str = ""


@dataclass(frozen=True)
class InterestView:
    id: UUID
    text: str
    wording: str
    sharing: str
    state: str
    created_at: datetime
    progress: Progress
    explanation: str
    request: Wording | None
    held: Wording | None
    findings: int
    new_findings: int

    @property
    def headline(self) -> str:
        return _HEADLINES[self.progress] if self.state == Interest.State.OPEN else self.state.capitalize()


@dataclass(frozen=True)
class _Facts:
    interest: Interest
    request: Request | None
    held: Message | None
    waiting: set[tuple[int, str]]  # the lane and outcome of its unread and set-aside mail
    found: bool
    reviewed: bool
    agent_paused: bool


def describe_interests(*, viewer: User, interests: Iterable[Interest]) -> list[InterestView]:
    interests = list(interests)
    ids = [interest.pk for interest in interests]
    open_requests = (
        Request.objects.filter(interest_id__in=ids, state=Request.State.OPEN)
        .select_related("event__message")
        .defer("vector")
        .annotate(
            found=Exists(Finding.objects.filter(request=OuterRef("pk"))),
            reviewed=Exists(
                Contribution.objects.filter(
                    request=OuterRef("pk"), outcome__in=[Contribution.Outcome.CITED, Contribution.Outcome.REJECTED]
                )
            ),
        )
    )
    requests = {request.interest_id: request for request in open_requests}
    holds = viewer.messages.filter(role=Message.Role.REQUEST, state=Message.State.HELD, expires_at__gt=timezone.now())
    held = {message.subject: message for message in holds}
    counted = Finding.objects.filter(interest__in=ids).values("interest")
    counts = {
        row["interest"]: (row["all"], row["new"])
        for row in counted.annotate(all=Count("pk"), new=Count("pk", filter=Q(state=Finding.State.NEW)))
    }
    waiting = _waiting_mail(viewer, ids)
    paused = Mailbox.objects.filter(pk=viewer.pk, paused=True).exists()
    views = []
    for interest in interests:
        request = requests.get(interest.pk)
        facts = _Facts(
            interest=interest,
            request=request,
            held=held.get(interest.pk),
            waiting=waiting[interest.pk],
            found=bool(request and request.found),
            reviewed=bool(request and request.reviewed),
            agent_paused=paused,
        )
        views.append(_view(facts, *counts.get(interest.pk, (0, 0))))
    return views


def _waiting_mail(viewer: User, ids: list[UUID]) -> dict[UUID, set[tuple[int, str]]]:
    mail = Delivery.objects.filter(
        Q(outcome=Delivery.Outcome.UNREAD) | Q(outcome=Delivery.Outcome.SET_ASIDE),
        mailbox=viewer.pk,
        lane__lt=Delivery.Lane.INPUT,
        event__subject__in=ids,
    )
    waiting: dict[UUID, set[tuple[int, str]]] = {pk: set() for pk in ids}
    for subject, lane, outcome in mail.values_list("event__subject", "lane", "outcome").distinct():
        assert subject
        waiting[subject].add((lane, outcome))
    return waiting


def _view(facts: _Facts, findings: int, new_findings: int) -> InterestView:
    interest = facts.interest
    progress = _progress(facts)
    return InterestView(
        id=interest.pk,
        text=interest.text,
        wording=interest.wording,
        sharing=interest.sharing,
        state=interest.state,
        created_at=interest.created_at,
        progress=progress,
        explanation=_explanation(facts, progress, findings),
        request=_wording(facts.request.event.message) if facts.request else None,
        held=_wording(facts.held) if facts.held else None,
        findings=findings,
        new_findings=new_findings,
    )


def _wording(message: Message) -> Wording:
    why = str(message.get_hold_display()) if message.state == Message.State.HELD else ""
    return Wording(message.pk, message.text, tuple(message.removed), message.created_at, why)


def _progress(facts: _Facts) -> Progress:
    lanes = {lane for lane, _ in facts.waiting}
    if facts.interest.state != Interest.State.OPEN:
        return Progress.NOT_SHARED
    if Delivery.Lane.INTEREST in lanes:
        return Progress.PREPARING
    if facts.held:
        return Progress.AWAITING_APPROVAL
    if Delivery.Lane.PEER in lanes:
        return Progress.MESSAGES_PENDING_REVIEW
    if facts.request is None:
        return Progress.NOT_SHARED
    if facts.found:
        return Progress.FINDING_REPORTED
    return Progress.REVIEWED_WITHOUT_FINDING if facts.reviewed else Progress.WAITING_FOR_NETWORK


def _explanation(facts: _Facts, progress: Progress, findings: int) -> str:
    interest = facts.interest
    if interest.state != Interest.State.OPEN:
        return f"You {interest.state} this, so nobody is being asked."
    if any(outcome == Delivery.Outcome.SET_ASIDE for _, outcome in facts.waiting):
        return "Your agent could not finish something for this interest. You can retry it under Activity."
    if facts.agent_paused and facts.waiting:
        return "Your agent is paused. It will pick this up when you resume it."
    if progress == Progress.NOT_SHARED and interest.sharing == Sharing.NEVER:
        return "You chose never to share this, so nobody is being asked."
    if progress == Progress.WAITING_FOR_NETWORK and findings:
        return "Nothing new has come since you last asked. The request stays open."
    return {
        Progress.PREPARING: "Your agent is working out the least that it needs to share.",
        Progress.AWAITING_APPROVAL: "A request is waiting for your approval. It has not left.",
        Progress.NOT_SHARED: "No request is out: it was declined, withdrawn or expired, or nothing could be shared. "
        "Edit it, or ask again.",
        Progress.WAITING_FOR_NETWORK: "Nobody has offered anything yet. The request stays open, so you will hear "
        "when someone does.",
        Progress.MESSAGES_PENDING_REVIEW: "Something has come in, and your agent has yet to read it.",
        Progress.FINDING_REPORTED: "Someone had something that may help. The request stays open for more.",
        Progress.REVIEWED_WITHOUT_FINDING: "Your agent read what came in and found nothing new that fits. "
        "The request stays open.",
    }[progress]
