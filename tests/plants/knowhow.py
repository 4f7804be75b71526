from discovery.knowhow.pieces import write_knowhow
from discovery.knowhow.recall import record_use


def plant(owner, peer, secret):
    """A piece that has been used for one of the owner's interests."""
    piece, _ = write_knowhow(user=owner, name=secret, description=f"Growing {secret}", body=f"No plastic {secret}.")
    record_use(versions=[piece.event_id], interest_id=owner.interests.earliest("created_at").pk)
    return [piece.pk]
