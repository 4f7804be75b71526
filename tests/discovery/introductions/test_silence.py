"""Nothing tells a peer who asks, and nothing tells a sender why no answer comes."""

import json
import re

import pytest

from discovery.introductions.blocking import (
    block_from_finding,
    block_from_thread,
    describe_blocks,
    own_blocks,
    unblock,
)
from discovery.introductions.projections import describe_peers
from discovery.introductions.turns import PROPOSAL, decline_introduction
from network.blocks import blocked_peers
from network.outbox import approve_message
from network.refusals import Conflict
from network.users import disable_user
from tests.cast import Eager, api, ask, settle, tell
from tests.discovery.introductions.talk import (
    ANSWER,
    QUESTION,
    SENSITIVE,
    all_that_is_shown,
    another_finding,
    exported,
    say,
    start,
    texts,
    threads,
    view,
)

WAYS = {
    "declined": lambda thread: decline_introduction(introduction=thread, user=thread.peer),
    "blocked": lambda thread: block_from_thread(introduction=thread, user=thread.peer),
    "disabled": lambda thread: disable_user(user=thread.peer),
}
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def test_nothing_that_a_peer_is_shown_names_the_asker(owner, peer, finding):
    thread = start(finding, f"This is Olive. {QUESTION}")
    say(peer, thread, ANSWER)
    say(owner, thread, connect=True, contact="planted@example.org")
    block_from_thread(introduction=thread, user=peer)
    shown = all_that_is_shown(peer)
    assert QUESTION in shown
    for secret in ("Olive", "planted@example.org", owner.pk, finding.pk, finding.interest_id):
        assert str(secret) not in shown


def test_two_threads_of_one_asker_share_no_id_and_blocking_one_leaves_the_other_as_it_was(owner, peer, finding):
    first, second = start(finding), start(another_finding(owner))
    one, other = (
        set(UUID.findall(str(thread))) for thread in api(peer).get("/api/v1/introductions/").json()["results"]
    )
    assert one
    assert not one & other
    before = view(peer, second)
    block_from_thread(introduction=first, user=peer)
    assert (view(peer, first).state, view(peer, second)) == ("blocked", before)
    block_from_thread(introduction=second, user=peer)
    assert [block.name for block in describe_blocks(own_blocks(viewer=peer))] == ["Someone who wrote to you"] * 2


def test_the_export_does_not_count_blocked_people(owner, peer, finding):
    for thread in (start(finding), start(another_finding(owner))):
        block_from_thread(introduction=thread, user=peer)
    assert [len(json.loads(text)) for name, text in exported(peer).items() if "block" in name] == [2]


def test_a_block_by_name_and_a_block_in_a_thread_do_not_show_in_each_other(owner, peer, finding):
    thread = start(finding)
    tell(owner, "The kiln at the community pottery fires stoneware on Fridays.")
    interest = ask(peer, "Where can I fire stoneware in a kiln?")
    settle(Eager)
    theirs = interest.findings.get()
    entry = block_from_thread(introduction=thread, user=peer)
    assert [(one.name, one.state) for one in describe_peers(viewer=peer, finding_id=theirs.pk)] == [("Olive", "open")]
    named = block_from_finding(finding=theirs, peer_id=owner.pk)
    unblock(user=peer, entry_id=entry.pk)
    assert (view(peer, thread).state, blocked_peers(peer.pk)) == ("open", {owner.pk})
    unblock(user=peer, entry_id=named.pk)
    assert blocked_peers(peer.pk) == set()


@pytest.mark.parametrize("way", WAYS)
def test_nothing_more_reaches_a_peer_who_is_out_of_reach_and_nobody_is_connected(owner, peer, finding, way):
    thread = start(finding)
    say(peer, thread, connect=True, contact="Desk 4")
    before = view(owner, thread)
    WAYS[way](thread)
    assert view(owner, thread) == before
    say(owner, thread, connect=True, contact="Desk 1")
    assert texts(peer, thread) == [(False, QUESTION), (True, PROPOSAL)]
    assert "Desk 4" not in str(view(owner, thread))


@pytest.mark.parametrize("way", WAYS)
def test_to_the_sender_it_looks_like_silence(owner, peer, finding, way):
    thread = start(finding)
    say(owner, thread, SENSITIVE)
    WAYS[way](thread)
    say(owner, thread, "Is there parking?")
    assert [turn.state for turn in view(owner, thread).turns] == ["sent", "held", "sent"]
    approve_message(message=owner.messages.get(state="held"))
    assert [turn.state for turn in view(owner, thread).turns] == ["sent"] * 3
    assert texts(peer, thread) == [(False, QUESTION)]


def test_whoever_blocked_cannot_write_until_they_unblock(owner, peer, finding):
    thread = start(finding)
    entry = block_from_finding(finding=finding, peer_id=peer.pk)
    assert block_from_thread(introduction=thread, user=owner) == entry
    with pytest.raises(Conflict, match="You blocked"):
        say(owner, thread, "Is there parking?")
    say(peer, thread, ANSWER)
    unblock(user=owner, entry_id=entry.pk)
    say(owner, thread, "Is there parking?")
    assert texts(owner, thread) == [(True, QUESTION), (True, "Is there parking?")]
    assert threads(peer)[0].last_heard.text == "Is there parking?"
