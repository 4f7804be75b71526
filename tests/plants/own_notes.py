from discovery.own_notes.reading import read_piece
from tests.cast import ask, tell


def plant(owner, peer, secret):
    """An interest and a note that never leave, with their private vectors."""
    interest = ask(owner, f"Where did I put the key, {secret}?", sharing="never")
    told = tell(owner, f"The key is under the mat, {secret}.", sharing="never")
    while read_piece(user_id=owner.pk):
        pass
    return [interest.pk, told.pk]
