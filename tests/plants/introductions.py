from discovery.introductions.blocking import block_from_finding
from discovery.introductions.turns import start_introduction
from network.blocks import unblock_peer
from tests.cast import Eager, ask, settle, tell


def plant(owner, peer, secret):
    """A thread whose last turn holds the secret as contact details that were never agreed to, and a block."""
    tell(peer, "The boatyard by the lock re-canvases wooden canoes over the winter.")
    interest = ask(owner, "Who can put new canvas on a wooden canoe?")
    settle(Eager)
    finding = interest.findings.filter(citations__author=peer).first()
    turn, _ = start_introduction(finding=finding, peer_id=peer.pk, connect=True, contact=secret)
    settle(Eager)
    entry = block_from_finding(finding=finding, peer_id=peer.pk)
    # Only the entry is wanted: other plants still need their mail to travel between the two.
    unblock_peer(block=owner.blocks.get(peer=peer))
    return [turn.introduction_id, turn.pk, entry.pk]
