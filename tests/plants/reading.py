from discovery.reading.models import Clipping
from discovery.reading.watches import claim_due_watches, match_watch
from network.feeds.entries import encode_entries
from tests.cast import Eager, ask, settle


def plant(owner, peer, secret):
    """A finding from the feed that `feeds.py` planted."""
    interest = ask(owner, f"How do I grow {secret} in my garden pond?", sharing="never")
    encode_entries()
    claim_due_watches()
    match_watch(interest_id=interest.pk)
    settle(Eager)
    assert Clipping.objects.filter(watch=interest.pk, contribution__outcome="cited").exists()
    return [interest.pk, interest.findings.get().pk]
