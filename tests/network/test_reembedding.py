import io

from django.core.management import call_command

from network.models import Offer, Request
from network.reembedding import stale_vectors
from tests.cast import NOTE, Eager, ask, settle, tell


def test_offers_and_requests_of_another_encoder_meet_once_they_are_remade(owner, peer):
    tell(peer)
    settle(Eager)
    Offer.objects.update(encoder="an/older-encoder")
    ask(owner)
    settle(Eager)
    Request.objects.update(encoder="an/older-encoder")
    assert not owner.findings.exists()

    call_command("reembed", stdout=(output := io.StringIO()))
    settle(Eager)
    assert "Remade 2 vectors" in output.getvalue()
    assert not any(rows.exists() for rows in stale_vectors())
    assert owner.findings.get().text == NOTE
