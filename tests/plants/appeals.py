from discovery.appeals.answers import answer_showing
from discovery.appeals.choices import set_appeal, set_willing
from discovery.appeals.models import Showing
from tests.cast import Eager, ask, settle


def plant(owner, peer, secret):
    """An interest that may be shown, an answer of the owner's that has not been sent, and their opting out."""
    theirs, own = ask(peer, "Who tunes harpsichords?"), ask(owner, "Where can I borrow a theodolite?")
    settle(Eager)
    for interest in (theirs, own):
        set_appeal(interest=interest, allowed=True)
    showing = Showing.objects.create(user=owner, request=peer.requests.get(interest_id=theirs.pk))
    told, _ = answer_showing(showing=showing, text=f"Write to {secret}@example.org.")
    set_willing(user=owner, willing=False)
    return [own.pk, showing.pk, told.pk]
