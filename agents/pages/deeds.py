"""What an agent did lately, in plain words. Of others it tells only the nameless requests that it answered."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from uuid import UUID

from django.urls import reverse

from discovery.models import Citation
from network.models import Delivery, Event, User

SHOWN = 40
MAIL_READ = 200

_FOR_INTERESTS = {
    Event.Kind.REQUEST_PUBLISHED: "Asked around",
    Event.Kind.NOTE_REWRITTEN: "Rewrote its note after what you said",
    Event.Kind.FINDING_REPORTED: "Found something for you",
}
_FOR_MAIL = {
    (Event.Kind.INPUT_TOLD, "prepared"): ("Read what you told it", "tell"),
    (Event.Kind.INPUT_TOLD, "no-action"): ("Read what you told it, and saw nothing to offer", "tell"),
    (Event.Kind.REQUEST_PUBLISHED, "sent"): ("Answered someone’s request", "outbox"),
    (Event.Kind.REQUEST_PUBLISHED, "held"): ("Held an answer for your approval", "outbox"),
    (Event.Kind.REQUEST_PUBLISHED, "no-action"): ("Considered someone’s request, and had nothing to add", ""),
    (Event.Kind.WORDS_ENTRUSTED, "sent"): ("Passed on your message", "outbox"),
    (Event.Kind.WORDS_ENTRUSTED, "held"): ("Held your message for your approval", "outbox"),
}
_FOR_MAIL_ABOUT_INTERESTS = {
    (Delivery.Lane.INTEREST, "held"): "Held a request for your approval",
    (Delivery.Lane.PEER, "no-action"): "Read what came in, and found nothing new",
}
_UNFINISHED = {
    Delivery.Lane.GUIDANCE: "take in your guidance or feedback",
    Delivery.Lane.INTEREST: "send something for you",
    Delivery.Lane.PEER: "read something that came in",
    Delivery.Lane.INPUT: "read something that you told it",
}


@dataclass(frozen=True)
class Deed:
    what: str
    at: datetime
    about: str = ""
    address: str = ""
    helped: bool = False
    times: int = 1


def describe_deeds(*, viewer: User) -> list[Deed]:
    """Newest first. A run of the same deed is told once, with its count."""
    interests = dict(viewer.interests.values_list("pk", "text"))
    deeds = [*_for_interests(viewer, interests), *_with_mail(viewer, interests), *_helping(viewer)]
    deeds.sort(key=lambda deed: deed.at, reverse=True)
    runs = [list(run) for _, run in groupby(deeds, lambda deed: (deed.what, deed.about))]
    return [replace(run[0], times=len(run)) for run in runs[:SHOWN]]


def describe_unfinished(*, viewer: User) -> list[str]:
    """Each completes "Your agent could not …"."""
    lanes = Delivery.objects.filter(mailbox=viewer.pk, outcome=Delivery.Outcome.SET_ASIDE).values_list("lane")
    return [_UNFINISHED[Delivery.Lane(lane)] for (lane,) in lanes.order_by("lane").distinct()]


def _for_interests(viewer: User, interests: dict[UUID, str]) -> Iterator[Deed]:
    events = viewer.events.filter(kind__in=_FOR_INTERESTS).order_by("-created_at")
    for kind, subject, at in events.values_list("kind", "subject", "created_at")[:SHOWN]:
        if subject in interests:
            yield Deed(_FOR_INTERESTS[kind], at, interests[subject], reverse("interest", args=[subject]))


def _with_mail(viewer: User, interests: dict[UUID, str]) -> Iterator[Deed]:
    mail = Delivery.objects.filter(mailbox=viewer.pk).order_by("-sequence")
    rows = mail.values_list("event__kind", "event__subject", "lane", "outcome", "handled_at")[:MAIL_READ]
    for kind, subject, lane, outcome, at in rows:
        if at and (kind, outcome) in _FOR_MAIL:
            what, route = _FOR_MAIL[kind, outcome]
            yield Deed(what, at, address=reverse(route) if route else "")
        elif at and subject in interests and (about := _FOR_MAIL_ABOUT_INTERESTS.get((Delivery.Lane(lane), outcome))):
            yield Deed(about, at, interests[subject], reverse("interest", args=[subject]))


def _helping(viewer: User) -> Iterator[Deed]:
    """The words are the viewer's own copy, so that what they have deleted is not shown again."""
    cited = Citation.objects.filter(author=viewer).order_by("-created_at")
    for text, at in cited.values_list("contribution__text", "created_at")[:SHOWN]:
        yield Deed("Helped someone with what you knew", at, text, helped=True)
