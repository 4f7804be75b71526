import pytest
from django.utils import timezone

from discovery.own_notes import reading
from discovery.own_notes.matches import find_own_notes
from discovery.own_notes.models import Passage
from network.inputs import delete_input, edit_input
from network.models import Delivery, Message
from tests.cast import INTEREST, NOTE, OTHER_NOTES, UNRELATED, Eager, api, ask, settle, tell


@pytest.fixture
def encoded(monkeypatch):
    """The texts that this app gives to the real encoder."""
    texts, encode = [], reading.encode
    monkeypatch.setattr(reading, "encode", lambda batch: texts.extend(batch) or encode(batch))
    return texts


def read(user):
    while reading.read_piece(user_id=user.pk):
        pass


def matches(interest):
    return [match.text for match in find_own_notes(viewer=interest.user, interest_id=interest.pk).matches]


def test_a_private_note_shows_beside_its_interest_and_nothing_leaves(owner, peer, client, encoded):
    owner.consented_at = timezone.now()
    owner.save()
    client.force_login(owner)
    for text in (NOTE, UNRELATED):
        tell(owner, text, sharing="never")
    tell(peer, OTHER_NOTES[0], sharing="never")
    interest = ask(owner, sharing="never")
    assert "Still looking" in client.get(f"/interests/{interest.pk}/").text
    assert encoded == []
    read(peer)
    read(owner)
    settle(Eager)
    shown = client.get(f"/interests/{interest.pk}/").text
    assert (NOTE in shown, "Still looking" in shown, matches(interest)) == (True, False, [NOTE])
    assert api(owner).get(f"/api/v1/interests/{interest.pk}/own-notes/").json()["matches"][0]["text"] == NOTE
    assert not Delivery.objects.filter(lane=Delivery.Lane.INPUT).exists()
    assert (Message.objects.count(), owner.findings.count()) == (0, 0)


def test_an_offers_vector_is_used_again(owner, encoded):
    tell(owner)
    interest = ask(owner)
    read(owner)
    settle(Eager)
    read(owner)
    assert (matches(interest), encoded) == ([NOTE], [INTEREST])


def test_vectors_are_remade_and_erased_with_their_input(owner):
    told, interest = tell(owner, sharing="never"), ask(owner)
    read(owner)
    edit_input(told=told, text=OTHER_NOTES[0])
    assert matches(interest) == []
    read(owner)
    assert matches(interest) == list(Passage.objects.values_list("text", flat=True)) == [OTHER_NOTES[0]]
    delete_input(told=told)
    assert not Passage.objects.exists()
