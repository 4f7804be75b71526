import pytest
from django.apps import apps

from discovery.interests import delete_interest
from discovery.introductions.blocking import block_from_thread, describe_blocks, own_blocks
from discovery.introductions.turns import take_turn
from lucid.accounts import retire_user
from network.refusals import Conflict
from tests.cast import Eager, settle
from tests.discovery.introductions.talk import QUESTION, SENSITIVE, exported, say, start, texts, threads, view
from tests.plants.introductions import plant

ASKERS = ("overlockers", "asker@example.org", "Desk 1", "depression", "Is there parking")
PEERS = ("own thread", "Desk 4")


def stored(words):
    rows = str([list(model.objects.values()) for model in apps.get_models()])
    return [word for word in words if word in rows]


@pytest.fixture
def thread(owner, peer, finding):
    """With words that left, were removed, are held and have yet to be relayed."""
    thread = start(finding, f"{QUESTION} Write to asker@example.org.")
    say(peer, thread, "Yes, but bring your own thread.", connect=True, contact="Desk 4")
    say(owner, thread, connect=True, contact="Desk 1")
    say(owner, thread, SENSITIVE)
    take_turn(introduction=thread, user=owner, text="Is there parking?")
    assert stored(ASKERS + PEERS) == [*ASKERS, *PEERS]
    return thread


@pytest.mark.parametrize("erase", [lambda t: retire_user(user=t.asker), lambda t: delete_interest(interest=t.interest)])
def test_the_askers_words_go_with_them_or_their_interest(peer, thread, erase):
    erase(thread)
    settle(Eager)
    assert (stored(ASKERS + PEERS), threads(peer)) == (list(PEERS), [])


def test_a_retired_peers_words_go_and_the_asker_can_still_erase_their_own(owner, peer, thread):
    retire_user(user=peer)
    settle(Eager)
    assert stored((*PEERS, "Pavel")) == []
    assert (view(owner, thread).name, view(owner, thread).state) == ("A former user", "ended")
    assert all(mine for mine, _ in texts(owner, thread))
    with pytest.raises(Conflict, match="has left"):
        say(owner, thread, "Hello?")
    delete_interest(interest=thread.interest)
    assert stored(ASKERS) == []


def test_a_nameless_block_does_not_change_when_its_person_retires(owner, peer, thread):
    block_from_thread(introduction=thread, user=peer)
    before = describe_blocks(own_blocks(viewer=peer))
    retire_user(user=owner)
    assert describe_blocks(own_blocks(viewer=peer)) == before


def test_the_export_has_both_sides_of_a_thread(owner, thread):
    assert all(word in exported(owner)["introductions.json"] for word in ASKERS + PEERS)


def test_the_plant_is_the_owners_alone(owner, peer):
    assert plant(owner, peer, "xyzzy")
    assert "xyzzy" in exported(owner)["introductions.json"]
    retire_user(user=owner)
    assert stored(["xyzzy"]) == []
