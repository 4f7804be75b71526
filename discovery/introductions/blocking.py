"""Blocking from a finding or a thread, in a way that never shows who a nameless asker is."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from discovery.introductions.models import BlockEntry, Introduction, Turn
from discovery.models import Finding
from network.blocks import block_peer, unblock_peer
from network.mailboxes import acting_as
from network.models import Contribution, User
from network.refusals import Conflict, Invalid

NAMELESS = "Someone who wrote to you"


@dataclass(frozen=True)
class BlockView:
    id: UUID
    name: str
    introduction_id: UUID | None
    created_at: datetime


def cited_peer(*, finding: Finding, peer_id: object) -> tuple[User, Contribution]:
    """One of the finding's peers, with the latest offer of theirs that it cites."""
    for citation in finding.citations.select_related("author", "contribution").order_by("-pk"):
        if citation.author and str(citation.author.pk) == str(peer_id):
            return citation.author, citation.contribution
    raise Invalid("This finding cites nobody with that id.", field="peer_id")


def block_from_finding(*, finding: Finding, peer_id: object) -> BlockEntry:
    return _block(finding.user, cited_peer(finding=finding, peer_id=peer_id)[0], thread=None)


def block_from_thread(*, introduction: Introduction, user: User) -> BlockEntry:
    if user.pk == introduction.asker_id:
        return _block(user, introduction.peer, thread=None)
    return _block(user, introduction.asker, thread=introduction.pk)


def own_blocks(*, viewer: User) -> QuerySet[BlockEntry]:
    return BlockEntry.objects.filter(user=viewer).select_related("peer").order_by("-created_at")


def unblock(*, user: User, entry_id: object) -> None:
    with acting_as(user):
        entry = get_object_or_404(BlockEntry, user=user, pk=entry_id)
        entry.delete()
        if entry.peer_id and not BlockEntry.objects.filter(user=user, peer=entry.peer_id).exists():
            for block in user.blocks.filter(peer=entry.peer_id):
                unblock_peer(block=block)


def describe_blocks(entries: Sequence[BlockEntry]) -> list[BlockView]:
    return [BlockView(entry.pk, _name(entry), entry.thread, entry.created_at) for entry in entries]


def blocked_by_name(*, viewer: User) -> set[UUID]:
    return set(BlockEntry.objects.filter(user=viewer, thread=None).exclude(peer=None).values_list("peer", flat=True))


def visibly_blocked(*, viewer: User, introductions: Sequence[Introduction]) -> set[UUID]:
    """The threads in which the viewer knows that they blocked the other."""
    entries = list(BlockEntry.objects.filter(user=viewer).values_list("peer", "thread"))
    names = {peer for peer, thread in entries if peer and not thread}
    threads = {thread for _, thread in entries}
    return {
        one.pk for one in introductions if (one.peer_id in names if one.asker_id == viewer.pk else one.pk in threads)
    }


@transaction.atomic
def _block(user: User, peer: User | None, *, thread: UUID | None) -> BlockEntry:
    """The mailboxes that `block_peer` locks stay locked until the entry is stored."""
    if peer:
        block_peer(user=user, peer=peer)
        peer.refresh_from_db()
    if peer is None or peer.status == User.Status.RETIRED:
        raise Conflict("This person has left Lucid, so there is nobody to block.")
    turns = Turn.objects.filter(recipient=user, seen=False)
    known = turns.filter(introduction=thread) if thread else turns.filter(introduction__peer=peer)
    known.update(seen=True)
    return BlockEntry.objects.get_or_create(user=user, peer=peer, thread=thread)[0]


def _name(entry: BlockEntry) -> str:
    if entry.thread:
        return NAMELESS
    return entry.peer.credited_name if entry.peer else "A former user"
