"""What is new for a user. It is read afresh for every attempt, so what was read or erased meanwhile is left out."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar
from urllib.parse import quote
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, F, Model, OuterRef, QuerySet, Subquery
from django.db.models.functions import Least
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.text import Truncator

from discovery.introductions.access import unseen_turns
from discovery.introductions.models import Introduction, Turn
from discovery.models import Finding
from discovery.notifications.models import Announcement, Channel, Discretion, Notice
from discovery.notifications.notices import open_notices
from discovery.projections.findings import describe_findings
from network.models import Message, User
from network.projections.outbox import held_messages

Row = TypeVar("Row", bound=Model)

SOMETHING_NEW = "There is something new in Lucid."
COUNTED = {
    "finding": ("new finding", "new findings"),
    "held": ("message to approve", "messages to approve"),
    "introduction": ("message in a conversation", "messages in conversations"),
    "notice": ("notice", "notices"),
}
TURNS = {
    Turn.Kind.WORDS.value: "Someone wrote to you",
    Turn.Kind.PROPOSAL.value: "Someone would like to connect",
    Turn.Kind.CARD.value: "You have a new connection",
}
# What XML cannot hold, and what turns the direction of the text after it.
UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


@dataclass(frozen=True)
class Item:
    """Each text is one line. Anyone may have written it, so a carrier must keep it from being read as mark-up."""

    id: UUID
    kind: str  # One of COUNTED, or "discreet" or "test".
    at: datetime
    title: str
    link: str
    text: str = ""
    source: str = ""
    article: str = ""  # The address of a feed's entry.


@dataclass(frozen=True)
class Bulletin:
    """One notification."""

    id: UUID
    items: Sequence[Item]

    @property
    def subject(self) -> str:
        """Lucid's own words alone, because a subject shows on locked screens."""
        kinds = Counter(item.kind for item in self.items)
        counts = [f"{kinds[kind]} {names[kinds[kind] > 1]}" for kind, names in COUNTED.items() if kinds[kind]]
        return f"Lucid: {', '.join(counts) or ('a test' if kinds['test'] else 'something new')}"


def address_of(route: str, *arguments: object) -> str:
    return f"{settings.LUCID_PUBLIC_URL}{reverse(route, args=arguments)}"


def with_oldest_news(channels: QuerySet[Channel]) -> QuerySet[Channel]:
    """The channels that have something to announce, each with `oldest`: when the first of it came."""
    firsts = [Subquery(rows.order_by("at").values("at")[:1]) for rows in _unannounced(OuterRef)]
    return channels.annotate(oldest=Least(*firsts)).filter(oldest__isnull=False)


def unannounced_ids(channel: Channel) -> list[UUID]:
    return [
        pk for rows in _unannounced(lambda name: getattr(channel, name)) for pk in rows.values_list("pk", flat=True)
    ]


def _unannounced(of_channel: Callable[[str], Any]) -> Iterator[QuerySet[Any]]:
    """A rough sieve, which `describe_news` refines. It lets nothing through that could only later become news."""
    user, channel = of_channel("user_id"), of_channel("pk")
    announced = Announcement.objects.filter(
        channel=OuterRef(channel) if isinstance(channel, OuterRef) else channel, about=OuterRef("pk")
    )
    left = Message.objects.filter(cause=OuterRef("event"), role=Message.Role.DIRECT, state=Message.State.SENT)
    held = Message.objects.filter(author=user, state=Message.State.HELD, expires_at__gt=timezone.now())
    created = F("created_at")
    for rows in (
        Finding.objects.filter(user=user, state=Finding.State.NEW).annotate(at=created),
        held.annotate(at=created),
        Turn.objects.filter(recipient=user, seen=False).annotate(at=Subquery(left.values("event__created_at")[:1])),
        Notice.objects.filter(user=user).exclude(text="").annotate(at=created),
    ):
        yield rows.filter(~Exists(announced), at__gte=of_channel("since"))


def describe_news(*, user: User, only: Collection[UUID] | None = None, most: int | None = None) -> list[Item]:
    """What is still unread or undecided, newest first."""

    def some(rows: QuerySet[Row]) -> list[Row]:
        return list((rows if only is None else rows.filter(pk__in=only)).order_by("-created_at")[:most])

    findings = some(user.findings.filter(state=Finding.State.NEW).select_related("interest").defer("vector"))
    # Each with the interest or the thread that it is about.
    items: list[tuple[Item, UUID | None]] = [*_findings(findings)]
    for message in some(held_messages(viewer=user)):
        # Its words stay out: they are held because the user has not agreed that they leave.
        title = "A message waits for your approval"
        items.append((Item(message.pk, "held", message.created_at, title, address_of("outbox")), message.subject))
    for turn in some(unseen_turns(user=user)):
        words = _line(turn.words) if turn.kind == Turn.Kind.WORDS else ""  # type: ignore[attr-defined]
        link, at = address_of("conversation", turn.introduction_id), turn.arrived_at  # type: ignore[attr-defined]
        items.append((Item(turn.pk, "introduction", at, TURNS[turn.kind], link, words), turn.introduction_id))
    for notice in some(open_notices(viewer=user)):
        item = Item(notice.pk, "notice", notice.created_at, "From your agent", address_of("home"), _line(notice.text))
        items.append((item, notice.interest_id))

    # Only the user's own marks count. An asker's would tell a peer that the request is a delicate one.
    discreet = set(Discretion.objects.filter(interest__user=user).values_list("pk", flat=True))
    discreet |= set(Introduction.objects.filter(interest__in=discreet).values_list("pk", flat=True))
    told = [_veiled(item) if subject in discreet else item for item, subject in items]
    return sorted(told, key=lambda item: item.at, reverse=True)[:most]


def gather(*, batch: UUID, items: Sequence[Item]) -> Bulletin:
    """However many are discreet, they are one line at the end."""
    plain = [item for item in items if item.kind != "discreet"]
    return Bulletin(batch, plain + [item for item in items if item.kind == "discreet"][:1])


def _findings(findings: list[Finding]) -> Iterator[tuple[Item, UUID]]:
    for finding, view in zip(findings, describe_findings(findings), strict=True):
        title = f"For “{Truncator(_line(finding.interest.text)).chars(80)}”"
        sources = dict.fromkeys(
            f"{origin.display_name}: {origin.entry.title}"
            if origin.entry and origin.entry.title
            else origin.display_name
            for origin in view.origins
        )
        links = (origin.entry.link for origin in view.origins if origin.entry)
        article = next((link for link in links if link.lower().startswith(("http://", "https://"))), "")
        item = Item(
            id=view.id,
            kind="finding",
            at=view.created_at,
            title=title,
            link=address_of("finding", view.id),
            text=_line(view.text),
            source=_line(f"From {', '.join(sources)}"),
            article=quote(article, safe="%/:=&?#+,;~"),
        )
        yield item, view.interest_id


def _veiled(item: Item) -> Item:
    unrelated = UUID(bytes=salted_hmac("notifications.discreet", item.id.bytes).digest()[:16], version=4)
    return Item(unrelated, "discreet", item.at, SOMETHING_NEW, address_of("home"))


def _line(text: str) -> str:
    return UNPRINTABLE.sub("", " ".join(text.split()))
