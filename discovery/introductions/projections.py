"""Threads as one of their two users sees them, in a fixed number of queries.

Nothing here that a peer is given comes from the asker's row: a name reaches them only as the words of a card.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from discovery.introductions.access import arrived_turns
from discovery.introductions.blocking import blocked_by_name, visibly_blocked
from discovery.introductions.fates import EXPLANATIONS, Fate, Outcome, fates_of
from discovery.introductions.models import Introduction, Turn
from discovery.models import Citation
from network.models import Contribution, User

NAMELESS = "Someone you helped"


@dataclass(frozen=True)
class TurnView:
    id: UUID
    mine: bool
    kind: str
    text: str  # as it left; the viewer's own words as typed, if they have not
    at: datetime
    about_id: UUID
    new: bool = False
    # The rest are for the viewer's own turns.
    state: str = ""
    explanation: str = ""
    removed: tuple[dict[str, str], ...] = ()
    message_id: UUID | None = None
    contact: str = ""


@dataclass(frozen=True)
class Subject:
    """An offer that the thread is about, and the request that it answered."""

    offer: str
    request: str
    finding_id: UUID | None  # for the asker only


@dataclass(frozen=True)
class ThreadView:
    id: UUID
    role: str  # "asker" or "peer"
    name: str  # the other's
    state: str  # "open", "declined", "blocked" or "ended"
    connected: bool
    i_proposed: bool
    they_proposed: bool
    unseen: int
    subjects: tuple[Subject, ...]
    turns: tuple[TurnView, ...]

    @property
    def last_heard(self) -> TurnView | None:
        return next((turn for turn in reversed(self.turns) if not turn.mine), None)


@dataclass(frozen=True)
class PeerView:
    """One of a finding's peers, with what they have said about it since."""

    id: UUID
    name: str
    state: str  # "open", "synthetic", "blocked" or "ended"
    introduction_id: UUID | None
    connected: bool
    turns: tuple[TurnView, ...]


def describe_threads(*, viewer: User, introductions: Iterable[Introduction]) -> list[ThreadView]:
    threads = list(introductions)
    own = list(Turn.objects.filter(introduction__in=threads, author=viewer).select_related("event"))
    fates = fates_of(own)
    turns: dict[UUID, list[TurnView]] = {thread.pk: [] for thread in threads}
    for turn in own:
        turns[turn.introduction_id].append(_own(turn, fates[turn.pk]))
    for turn in arrived_turns(viewer=viewer).filter(introduction__in=threads):
        turns[turn.introduction_id].append(_arrived(turn))
    subjects = _subjects(viewer, {turn.about_id for views in turns.values() for turn in views})
    names = dict(User.objects.filter(pk__in=[one.peer_id for one in threads]).values_list("pk", "display_name"))
    blocked = visibly_blocked(viewer=viewer, introductions=threads)
    views = []
    for thread in threads:
        shown = sorted(turns[thread.pk], key=lambda turn: turn.at)
        asking = thread.asker_id == viewer.pk
        proposals = [turn for turn in shown if turn.kind == Turn.Kind.PROPOSAL and not thread.connected_at]
        views.append(
            ThreadView(
                id=thread.pk,
                role="asker" if asking else "peer",
                name=(names[thread.peer_id] if thread.peer_id else "A former user") if asking else _given_name(shown),
                state=_state(thread, asking=asking, blocked=thread.pk in blocked),
                connected=thread.connected_at is not None,
                i_proposed=any(turn.state in Fate.standing() for turn in proposals),
                they_proposed=any(not turn.mine for turn in proposals),
                unseen=sum(turn.new for turn in shown),
                subjects=tuple(subjects[pk] for pk in dict.fromkeys(turn.about_id for turn in shown)),
                turns=tuple(shown),
            )
        )
    return views


def describe_peers(*, viewer: User, finding_id: UUID) -> list[PeerView]:
    citations = Citation.objects.filter(finding=finding_id, reader=viewer).select_related("author").order_by("pk")
    cited = {citation.contribution_id for citation in citations}
    peers = {citation.author.pk: citation.author for citation in citations if citation.author}
    threads = list(Introduction.objects.filter(asker=viewer, interest__findings=finding_id, peer__in=peers))
    views = describe_threads(viewer=viewer, introductions=threads)
    by_peer = {thread.peer_id: view for thread, view in zip(threads, views, strict=True)}
    blocked = blocked_by_name(viewer=viewer)
    return [
        PeerView(
            id=pk,
            name=peer.credited_name,
            state=_peer_state(peer, blocked=pk in blocked),
            introduction_id=by_peer[pk].id if pk in by_peer else None,
            connected=pk in by_peer and by_peer[pk].connected,
            turns=tuple(turn for turn in by_peer[pk].turns if turn.about_id in cited) if pk in by_peer else (),
        )
        for pk, peer in peers.items()
    ]


def _own(turn: Turn, outcome: Outcome) -> TurnView:
    message = outcome.message
    return TurnView(
        id=turn.pk,
        mine=True,
        kind=turn.kind,
        text=message.text if message else turn.event.text,
        at=turn.created_at,
        about_id=turn.about_id,
        state=outcome.fate,
        explanation=EXPLANATIONS[outcome.fate],
        removed=tuple(message.removed) if message else (),
        message_id=message.pk if message else None,
        contact=turn.contact,
    )


def _arrived(turn: Any) -> TurnView:
    return TurnView(turn.pk, False, turn.kind, turn.words, turn.arrived_at, turn.about_id, new=not turn.seen)


def _subjects(viewer: User, ids: set[UUID]) -> dict[UUID, Subject]:
    rows = Contribution.objects.filter(pk__in=ids).values_list(
        "pk", "recipient", "text", "request__text", "citation__text", "citation__finding"
    )
    return {
        pk: Subject(cited or "", request or "", finding) if asker == viewer.pk else Subject(text, request or "", None)
        for pk, asker, text, request, cited, finding in rows
    }


def _given_name(turns: list[TurnView]) -> str:
    cards = (turn.text.partition("\n")[0] for turn in turns if turn.kind == Turn.Kind.CARD and not turn.mine)
    return next(cards, NAMELESS)


def _state(thread: Introduction, *, asking: bool, blocked: bool) -> str:
    if thread.peer_id is None:
        return "ended"
    if blocked:
        return "blocked"
    return "declined" if thread.declined_at and not asking else "open"


def _peer_state(peer: User, *, blocked: bool) -> str:
    if peer.status == User.Status.RETIRED:
        return "ended"
    if blocked:
        return "blocked"
    return "synthetic" if peer.kind == User.Kind.SYNTHETIC else "open"
