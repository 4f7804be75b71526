"""Asking, telling and hearing back, through the same functions as the pages."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import Http404
from django.urls import reverse

from discovery import notes
from discovery.dreams.fragments import WARNING, others_words
from discovery.findings import own_finding
from discovery.interests import own_interest, save_interest
from discovery.models import Finding, Interest
from discovery.projections.findings import FindingView, describe_findings
from discovery.projections.progress import describe_interests
from lucid.mcp.catalogue import AskNetwork, GiveFeedback, ListFindings, TellAgent
from network import inputs
from network.models import Sharing, Token
from network.refusals import Invalid

LOOSEST_FIRST: list[str] = [Sharing.AUTO, Sharing.ASK, Sharing.NEVER]
ASKED: dict[str, str] = {
    Sharing.AUTO: "The agent will send a minimised request, unless its subject is personal: then it waits at {outbox}.",
    Sharing.ASK: "Nothing has left. The request waits in the outbox until the user approves it at {outbox}.",
    Sharing.NEVER: "Saved privately. Nobody is being asked.",
}
TOLD: dict[str, str] = {
    Sharing.AUTO: "The agent may offer a minimised form to people who are looking for it. What leaves is at {outbox}.",
    Sharing.ASK: "Nothing has left. When someone needs it, it waits in the outbox for the user's approval at {outbox}.",
    Sharing.NEVER: "Saved privately. It will not be offered to anyone.",
}


def ask_network(token: Token, given: AskNetwork) -> dict[str, Any]:
    interest, _ = save_interest(user=token.user, text=given.text, key=given.key, sharing=_sharing(token, given.sharing))
    return {"interest_id": interest.pk, **_fate(interest.sharing, ASKED), "url": _url("interest", interest.pk)}


def tell_agent(token: Token, given: TellAgent) -> dict[str, Any]:
    sharing = _sharing(token, given.sharing)
    told, _ = inputs.tell_agent(user=token.user, text=given.text, key=given.key, sharing=sharing, origin="assistant")
    return {"input_id": told.pk, **_fate(told.sharing, TOLD), "url": _url("input", told.pk)}


def list_findings(token: Token, given: ListFindings) -> dict[str, Any]:
    user = token.user
    findings = user.findings.defer("vector").order_by("-created_at")
    findings = findings.filter(state=given.state) if given.state else findings.exclude(state=Finding.State.DISMISSED)
    interests = list(user.interests.exclude(state=Interest.State.CLOSED).order_by("-created_at"))
    if given.interest_id:
        try:
            interests = [own_interest(viewer=user, interest_id=given.interest_id)]
        except Http404:
            raise Invalid(
                "The user has no such interest. Leave this out to see them all.", field="interest_id"
            ) from None
        findings = findings.filter(interest=given.interest_id)
    return {
        "notice": WARNING,
        "findings": [_finding(finding) for finding in describe_findings(findings[: given.limit])],
        "total": findings.count(),
        "interests": [
            {"id": one.id, "text": one.text, "progress": one.progress, "explanation": one.explanation}
            for one in describe_interests(viewer=user, interests=interests)
        ],
    }


def give_feedback(token: Token, given: GiveFeedback) -> dict[str, Any]:
    if not given.verdict and not given.text.strip():
        raise Invalid("Give a verdict (useful, not-useful or already-knew), text, or both.")
    try:
        finding = own_finding(viewer=token.user, finding_id=given.finding_id)
    except Http404:
        raise Invalid("The user has no such finding. Take an id from list_findings.", field="finding_id") from None
    event, _ = notes.give_feedback(finding=finding, text=given.text, verdict=given.verdict or "", key=given.key)
    return {"recorded": True, "feedback_id": event.pk}


def _sharing(token: Token, chosen: str | None) -> str:
    """The strictest of what the user, the token and the assistant allow."""
    allowed = Sharing.AUTO if token.may_share else Sharing.ASK
    return max(token.user.sharing, allowed, chosen or allowed, key=LOOSEST_FIRST.index)


def _fate(sharing: str, sentences: dict[str, str]) -> dict[str, Any]:
    status = sentences[sharing].format(outbox=_url("outbox"))
    return {"sharing": sharing, "needs_approval": sharing == Sharing.ASK, "status": status}


def _finding(finding: FindingView) -> dict[str, Any]:
    return {
        "id": finding.id,
        "interest_id": finding.interest_id,
        "text": others_words(finding.text),
        # People choose their own names, so a name is their words too.
        "origins": [
            {
                "from": others_words(origin.display_name),
                "synthetic": origin.synthetic,
                "text": others_words(origin.text),
                "link": others_words(origin.entry.link) if origin.entry and origin.entry.link else None,
                "sent_at": origin.sent_at,
            }
            for origin in finding.origins
        ],
        "state": finding.state,
        "verdict": finding.verdict,
        "created_at": finding.created_at,
        "url": _url("finding", finding.id),
    }


def _url(route: str, *ids: UUID) -> str:
    return f"{settings.LUCID_PUBLIC_URL}{reverse(route, args=ids)}"
