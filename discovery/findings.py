"""Recording a finding with its provenance, and what its user can do with it."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from uuid import UUID

from django.shortcuts import get_object_or_404

from discovery.models import Citation, Finding, Interest
from network.encoder import Vector, encoder_name
from network.models import Contribution, Event, Request, User
from network.refusals import Invalid


def own_finding(*, viewer: User, finding_id: object) -> Finding:
    return get_object_or_404(Finding.objects.defer("vector"), user=viewer, pk=finding_id)


def record_finding(
    *,
    finding_id: UUID,
    interest: Interest,
    sources: Sequence[Contribution],
    text: str,
    speaks_to: str,
    vector: Vector,
) -> Finding:
    current = Request.objects.filter(interest_id=interest.pk).order_by("-created_at").values_list("pk", "event").first()
    request_id, request_event_id = current or (None, None)
    event = Event.objects.create(
        kind=Event.Kind.FINDING_REPORTED,
        author_id=interest.user_id,
        subject=interest.pk,
        text=text,
        reply_to=request_event_id,
        sources=list(dict.fromkeys(source.event_id for source in sources)),
    )
    finding = Finding.objects.create(
        id=finding_id,
        user_id=interest.user_id,
        interest=interest,
        request_id=request_id,
        event=event,
        text=text,
        speaks_to=speaks_to,
        vector=vector,
        encoder=encoder_name(),
    )
    cite(finding=finding, sources=sources)
    return finding


def cite(*, finding: Finding, sources: Sequence[Contribution]) -> None:
    Citation.objects.bulk_create(
        Citation(
            finding=finding,
            contribution=source,
            reader_id=finding.user_id,
            author_id=source.author_id,
            text=source.text,
            gist=gist(source.text),
        )
        for source in sources
    )
    Contribution.objects.filter(pk__in=[source.pk for source in sources]).update(outcome=Contribution.Outcome.CITED)


def gist(text: str) -> str:
    """The same for the same words, whatever their case, spacing and punctuation."""
    words = re.findall(r"\d[\d.,:]*\d|\w+", unicodedata.normalize("NFKC", text).casefold()) or [text]
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:32]


def mark_finding(*, finding: Finding, state: str) -> None:
    if state not in Finding.State.values:
        raise Invalid(f"Choose one of {', '.join(Finding.State.values)}.", field="state")
    finding.state = state
    Finding.objects.filter(pk=finding.pk).update(state=state)
