"""Reads others' messages beside all that is private about one interest. May report findings; nothing goes outward."""

from collections import defaultdict
from uuid import UUID

from agents.brains.materials import MANY_OFFERS, Passage, Review, Source
from agents.communication.findings import FindingTools, Pending
from agents.steps.context import Context, outcome_of, remarks_from
from discovery.appeals.answers import written_for_their_request
from discovery.findings import gist
from discovery.models import Citation, Finding, Interest
from network import nearest
from network.encoder import Vector, encode, encoder_name
from network.models import Contribution, Delivery, Event, Offer, Request

SOURCES_SHOWN = 24


def run(context: Context, interest: Interest, deliveries: list[Delivery]) -> str:
    brought_by: dict[UUID | None, list[int]] = defaultdict(list)
    for delivery in deliveries:
        brought_by[delivery.event_id].append(delivery.pk)
    delivered = Contribution.objects.filter(event__in=brought_by, interest_id=interest.pk)
    contributions = list(delivered.select_related("offer", "event").order_by("event__created_at", "position"))
    undecided = [one for one in contributions if one.outcome == Contribution.Outcome.PENDING]
    reasons: dict[UUID, str] = {}
    outcome: str = Delivery.Outcome.WITHDRAWN
    if undecided:
        tools = _decide(context, interest, _pending(undecided[:SOURCES_SHOWN], brought_by))
        outcome, reasons = outcome_of(tools), tools.reasons
    for event_id, ids in brought_by.items():
        _conclude(context, ids, [one for one in contributions if one.event_id == event_id], reasons)
    return outcome


def _decide(context: Context, interest: Interest, pending: list[Pending]) -> FindingTools:
    findings = _earlier_findings(context, interest)
    same_words = Citation.objects.filter(finding__interest=interest, gist__in=[gist(p.source.text) for p in pending])
    gists = {words: str(finding_id) for words, finding_id in same_words.values_list("gist", "finding")}
    earlier = {finding.id for finding in findings}
    tools = FindingTools(context.staging, interest=interest, pending=pending, earlier=earlier, gists=dict(gists))
    # Words that have been reported already need no judgment, however long ago that was.
    for one in pending:
        if gist(one.source.text) in gists:
            tools.report_finding(source_ids=[one.source.id])
    if sources := tuple(one.source for one in pending if one.contribution.pk not in tools.reasons):
        request = Request.objects.filter(interest_id=interest.pk, encoder=encoder_name()).exclude(vector=None).first()
        feedback = Event.objects.filter(pk__in=context.claim.horizon.feedback[str(interest.pk)]).order_by("created_at")
        material = Review(
            interest=interest.text,
            note=context.note(interest),
            private_context=context.user.private_context,
            sources=sources,
            findings=findings,
            feedback=remarks_from(feedback),
            request=Passage(str(request.event_id), request.text, request.vector) if request else None,
            crowd=_crowd(interest, request),
            knowhow=context.knowhow(interest, list({pk for one in pending for pk in one.deliveries})),
            # A feed brings many entries, however few offers there are.
            network_offers=MANY_OFFERS
            if "feed" in {s.author for s in sources}
            else nearest.count_offers(up_to=MANY_OFFERS),
        )
        context.brain.review(material, tools)
    return tools


def _crowd(interest: Interest, request: Request | None) -> tuple[float, ...]:
    """Between two requests the last one's crowd stands, or an edit would lower the bar for all that was rejected."""
    earlier = Request.objects.filter(interest_id=interest.pk, matched=True).defer("vector").order_by("-created_at")
    measured = request if request and request.crowd else earlier.first() or request
    return nearest.crowd_of(measured) if measured else ()


def _conclude(context: Context, ids: list[int], contributions: list[Contribution], reasons: dict[UUID, str]) -> None:
    """A message has its outcome once each of its sources has been decided, in this wake or an earlier one."""
    if any(one.outcome == Contribution.Outcome.PENDING and one.pk not in reasons for one in contributions):
        return
    decided = [reasons.get(one.pk, one.reason) for one in contributions if one.outcome != Contribution.Outcome.SKIPPED]
    if not decided:
        context.staging.handle(ids, Delivery.Outcome.WITHDRAWN)
    elif "" in decided:
        context.staging.handle(ids, Delivery.Outcome.REPORTED)
    else:
        context.staging.handle(ids, Delivery.Outcome.NO_ACTION, decided[0])


def _pending(contributions: list[Contribution], brought_by: dict[UUID | None, list[int]]) -> list[Pending]:
    vectors = _vectors([(one.text, one.offer) for one in contributions])
    authors = list(dict.fromkeys(one.author_id for one in contributions))
    written = written_for_their_request(contributions)
    return [
        Pending(
            Source(
                str(one.pk),
                one.text,
                vector,
                f"peer-{authors.index(one.author_id) + 1}" if one.author_id else "feed",
                one.pk in written,
            ),
            one,
            brought_by[one.event_id],
        )
        for one, vector in zip(contributions, vectors, strict=True)
    ]


def _earlier_findings(context: Context, interest: Interest) -> tuple[Passage, ...]:
    findings = list(
        Finding.objects.filter(pk__in=context.claim.horizon.findings[str(interest.pk)]).order_by("created_at")
    )
    vectors = _vectors([(finding.text, finding) for finding in findings])
    return tuple(Passage(str(one.pk), one.text, vector) for one, vector in zip(findings, vectors, strict=True))


def _vectors(texts: list[tuple[str, Offer | Finding | None]]) -> list[Vector]:
    """A stored vector serves only for the very words, and the encoder, that it was made with."""
    stored = [row.vector if row and (row.text, row.encoder) == (text, encoder_name()) else None for text, row in texts]
    fresh = iter(encode([text for (text, _), vector in zip(texts, stored, strict=True) if vector is None]))
    return [next(fresh) if vector is None else vector for vector in stored]
