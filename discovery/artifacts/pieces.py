"""A brief is stored in labelled pieces too, so that an interest or a peer's name can be erased from every version."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from discovery.artifacts.models import Version
from network.models import User


class Piece(NamedTuple):
    text: str
    interest: str = ""
    peer: str = ""  # set if the text is this peer's name
    finding: str = ""  # set if the text quotes this finding, which is what lets it outlive its author (R22)


def stored(pieces: Sequence[Piece]) -> dict[str, Any]:
    """The fields of a version that is made of these."""
    content = "".join(piece.text for piece in pieces).encode()
    mentions = sorted({id for piece in pieces for id in (piece.interest, piece.peer) if id})
    return {"content": content, "size": len(content), "pieces": list(pieces), "mentions": mentions}


def forget_interest(*, interest_id: UUID) -> None:
    _rewrite(interest_id, lambda pieces: [piece for piece in pieces if piece.interest != str(interest_id)])


def forget_peer(*, peer: User) -> None:
    def nameless(piece: Piece) -> Piece:
        return Piece(peer.credited_name, piece.interest) if piece.peer == str(peer.pk) else piece

    _rewrite(peer.pk, lambda pieces: [nameless(piece) for piece in pieces])


def _rewrite(mention: UUID, change: Callable[[list[Piece]], list[Piece]]) -> None:
    # A peer's retirement does not hold the reader's mailbox, so the rows' own locks order two erasures.
    versions = Version.objects.filter(mentions__contains=[mention]).select_for_update().order_by("pk")
    for pk, pieces in versions.values_list("pk", "pieces").iterator(chunk_size=20):
        Version.objects.filter(pk=pk).update(**stored(change([Piece(*piece) for piece in pieces])))
