from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from discovery.interests import delete_interest
from discovery.introductions.access import unseen_turns
from discovery.introductions.models import Turn
from discovery.introductions.projections import describe_peers
from discovery.introductions.turns import PROPOSAL, mark_seen, start_introduction, take_turn
from network.models import Message, User
from network.outbox import approve_message, own_messages, withdraw_message
from network.refusals import Conflict, Invalid, TooFast
from tests.cast import INTEREST, NOTE, OTHER_NOTES, Eager, settle, tell, together
from tests.discovery.introductions.talk import (
    ANSWER,
    QUESTION,
    SENSITIVE,
    another_finding,
    say,
    start,
    texts,
    threads,
    view,
)


def test_a_question_reaches_the_peer_with_what_it_concerns_and_the_answer_attaches_to_the_finding(owner, peer, finding):
    thread = start(finding)
    (seen,) = threads(peer)
    assert (seen.name, seen.unseen) == ("Someone you helped", 1)
    assert [(one.request, one.offer, one.finding_id) for one in seen.subjects] == [(INTEREST, NOTE, None)]
    assert texts(owner, thread) == [(True, QUESTION)], "no agent answers by itself"
    say(peer, thread, ANSWER)
    (attached,) = describe_peers(viewer=owner, finding_id=finding.pk)
    assert [(turn.mine, turn.text) for turn in attached.turns] == [(True, QUESTION), (False, ANSWER)]
    assert own_messages(viewer=owner).get(role="direct").text == QUESTION


def test_the_peer_knows_of_no_thread_until_a_turn_has_left(owner, peer, finding):
    turn, _ = start_introduction(finding=finding, peer_id=peer.pk, text=SENSITIVE)
    assert (view(owner, turn.introduction).turns[0].state, threads(peer)) == ("preparing", [])
    settle(Eager)
    assert (view(owner, turn.introduction).turns[0].state, threads(peer)) == ("held", [])
    approve_message(message=owner.messages.get(role="direct"), text="Is it quiet there?")
    assert texts(peer, turn.introduction) == [(False, "Is it quiet there?")]


def test_the_sender_sees_what_was_removed_or_that_nothing_could_be_sent(owner, peer, finding):
    thread = start(finding, f"{QUESTION} Write to olive@example.org.")
    say(owner, thread, "olive@example.org")
    first, second = view(owner, thread).turns
    assert "olive@example.org" in str(first.removed)
    assert (first.state, first.text, second.state) == ("sent", QUESTION, "not-sent")
    assert texts(peer, thread) == [(False, QUESTION)]


@pytest.mark.parametrize("asker_first", [True, False])
def test_names_and_contact_details_leave_only_when_both_agree(owner, peer, finding, asker_first):
    thread = start(finding)
    first, second = (owner, peer) if asker_first else (peer, owner)
    contacts = {owner: "olive@example.org", peer: "Desk 4"}
    say(first, thread, connect=True, contact=contacts[first])
    assert view(second, thread).they_proposed
    assert contacts[first] not in str(view(second, thread))
    assert "Olive" not in str(view(peer, thread))
    say(second, thread, connect=True, contact=contacts[second])
    assert view(peer, thread).name == "Olive"
    assert (False, "Olive\nolive@example.org") in texts(peer, thread)
    assert (False, "Pavel\nDesk 4") in texts(owner, thread)
    assert own_messages(viewer=owner).first().text == "Olive\nolive@example.org"
    with pytest.raises(Conflict, match="already connected"):
        say(second, thread, connect=True)


def test_an_agreement_that_was_taken_back_connects_nobody(owner, peer, finding):
    thread = start(finding)
    say(owner, thread, connect=True, contact="olive@example.org")
    withdraw_message(message=owner.messages.get(text=PROPOSAL))
    say(peer, thread, connect=True)
    assert texts(peer, thread) == [(False, QUESTION), (True, PROPOSAL)]
    assert not view(peer, thread).connected


@pytest.mark.django_db(transaction=True)
def test_agreeing_at_the_same_moment_gives_each_card_once(owner, peer, finding):
    thread = start(finding, "", connect=True)

    def agree():
        try:
            return take_turn(introduction=type(thread).objects.get(), user=peer, connect=True)[1]
        except Conflict:
            return False

    assert sorted(together(agree, agree)) == [False, True]
    assert Turn.objects.filter(kind="card").count() == 2


def test_findings_of_one_interest_share_a_thread_and_keep_their_own_answers(owner, peer, finding):
    tell(peer, OTHER_NOTES[0])
    settle(Eager)
    second = owner.findings.exclude(pk=finding.pk).get()
    thread = start(finding)
    assert start(second, "How long is the wait?") == thread
    say(peer, thread, "About a week.")
    assert [one.offer for one in view(peer, thread).subjects] == [NOTE, OTHER_NOTES[0]]
    said = [
        [turn.text for turn in describe_peers(viewer=owner, finding_id=one.pk)[0].turns] for one in (finding, second)
    ]
    assert said == [[QUESTION], ["How long is the wait?", "About a week."]]


def test_a_key_returns_the_first_turn(owner, peer, finding):
    thread = start(finding, "", connect=True, contact="Desk 1", key="a")
    card = say(peer, thread, "Gladly.", connect=True, key="b")
    assert take_turn(introduction=thread, user=peer, text="Gladly.", connect=True, key="b") == (card, False)
    assert not start_introduction(finding=finding, peer_id=peer.pk, connect=True, contact="Desk 1", key="a")[1]
    with pytest.raises(Conflict, match="key"):
        start(finding, "", connect=True, contact="Desk 2", key="a")


def test_turns_without_an_answer_are_bounded_even_if_taken_back(owner, peer, finding):
    thread = start(finding)
    say(owner, thread, "olive@example.org")
    say(owner, thread, "Is it open in August?")
    withdraw_message(message=Message.objects.get(text="Is it open in August?"))
    say(owner, thread, "Is there parking?")
    with pytest.raises(TooFast, match="3 messages without an answer"):
        say(owner, thread, "Hello?")
    say(peer, thread, ANSWER)
    say(owner, thread, "That helps a lot.")
    assert texts(peer, thread)[-1] == (False, "That helps a lot.")


def test_threads_a_day_are_bounded_even_if_their_interest_is_deleted(owner, finding, settings):
    settings.LUCID_INTRODUCTIONS_PER_DAY = 1
    start(finding)
    delete_interest(interest=finding.interest)
    second = another_finding(owner)
    with pytest.raises(TooFast, match="new conversations a day"):
        start(second)
    assert threads(owner) == []
    with time_machine.travel(timezone.now() + timedelta(days=1, minutes=1)):
        start(second)
    assert len(threads(owner)) == 1


def test_only_a_cited_human_can_be_written_to(owner, peer, outsider, finding):
    with pytest.raises(Invalid, match="cites nobody"):
        start_introduction(finding=finding, peer_id=outsider.pk, text=QUESTION)
    User.objects.filter(pk=peer.pk).update(kind="synthetic")
    with pytest.raises(Conflict, match="cannot be met"):
        start(finding)
    assert describe_peers(viewer=owner, finding_id=finding.pk)[0].state == "synthetic"


def test_unseen_turns_are_those_that_arrived_since_and_were_not_read(owner, peer, finding):
    thread = start(finding)
    between = timezone.now()
    later = say(owner, thread, "Is there parking?")
    assert [turn.words for turn in unseen_turns(user=peer)] == [QUESTION, "Is there parking?"]
    assert list(unseen_turns(user=peer, since=between)) == [later]
    mark_seen(user=peer, turn_ids=[later.pk])
    assert (list(unseen_turns(user=peer, since=between)), list(unseen_turns(user=owner))) == ([], [])
