"""Blocking a peer. Neither is told, and nothing travels between them from then on."""

from uuid import UUID

from network import statements
from network.mailboxes import acting_as
from network.models import Block, Contribution, Delivery, Message, User


def blocked_peers(user_id: UUID) -> set[UUID]:
    pairs = statements.run("SELECT user_id, peer_id FROM network_block WHERE %s IN (user_id, peer_id)", user_id)
    return {peer if user == user_id else user for user, peer in pairs}


def block_peer(*, user: User, peer: User) -> Block:
    with acting_as(user, peer.pk) as mailboxes:
        for one, other in ((user, peer), (peer, user)):
            mailboxes.close(Delivery.objects.filter(event__author=other), of=one.pk, outcome=Delivery.Outcome.WITHDRAWN)
            held = Message.objects.filter(author=one, recipient=other, state=Message.State.HELD)
            held.exclude(role=Message.Role.DIRECT).update(state=Message.State.EXPIRED)
            Contribution.objects.filter(author=one, recipient=other).exclude(outcome=Contribution.Outcome.CITED).update(
                outcome=Contribution.Outcome.SKIPPED, reason="blocked"
            )
        return Block.objects.get_or_create(user=user, peer=peer)[0]


def unblock_peer(*, block: Block) -> None:
    block.delete()
