from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from agents.brains.protocol import Outage
from agents.controls import retry_agent
from agents.failures import interrupt_wake
from agents.models import Wake
from agents.settlement import settle_wake
from discovery.interests import check_interest, delete_interest, edit_interest, pause_interest, reopen_interest
from discovery.notes import give_guidance
from network.blocks import block_peer
from network.inputs import delete_input, edit_input
from network.models import Delivery, Mailbox, Message, Offer, Request
from network.outbox import withdraw_message
from network.users import disable_user, update_profile
from tests.cast import (
    NOTE,
    OTHER_NOTES,
    Dismissive,
    Eager,
    ask,
    claim,
    match,
    outcomes,
    settle,
    stage,
    tell,
    together,
    wake,
)


@pytest.fixture
def asked(owner, peer):
    """The owner's request waits in the mailbox of a peer who can answer it."""
    tell(peer)
    settle(Eager)
    interest = ask(owner)
    wake(owner, Eager())
    match()
    return interest


def test_r7_nothing_is_stored_until_settlement(owner, peer, asked):
    staged = stage(peer)
    assert not peer.messages.exists()
    assert settle_wake(**staged)
    assert peer.messages.get().text == NOTE


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda owner, peer: withdraw_message(message=owner.messages.get()),
        lambda owner, peer: delete_interest(interest=owner.interests.get()),
        lambda owner, peer: disable_user(user=owner),
        lambda owner, peer: block_peer(user=owner, peer=peer),
        lambda owner, peer: delete_input(told=peer.inputs.get()),
        lambda owner, peer: edit_input(told=peer.inputs.get(), sharing="never"),
        lambda owner, peer: edit_input(told=peer.inputs.get(), sharing="ask"),
        lambda owner, peer: update_profile(user=peer, never_share=["library"]),
    ],
)
def test_r7_a_reply_that_was_overtaken_does_not_leave(owner, peer, asked, meanwhile):
    staged = stage(peer)
    meanwhile(owner, peer)
    settle_wake(**staged)
    settle(Eager)
    assert not peer.messages.filter(state="sent", text__contains="library").exists()
    assert "unread" not in outcomes(peer)


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda owner, peer: withdraw_message(message=peer.messages.get()),
        lambda owner, peer: delete_input(told=peer.inputs.get()),
        lambda owner, peer: block_peer(user=owner, peer=peer),
        lambda owner, peer: delete_interest(interest=owner.interests.get()),
    ],
)
def test_r7_a_finding_whose_source_has_gone_is_dropped(owner, peer, asked, meanwhile):
    wake(peer, Eager())
    staged = stage(owner)
    meanwhile(owner, peer)
    settle_wake(**staged)
    settle(Eager)
    assert not owner.findings.exists()
    assert outcomes(owner, Delivery.Lane.PEER) == ["withdrawn"]


def test_r7_an_input_deleted_while_it_is_prepared_leaves_no_offer(peer):
    gone, kept = tell(peer), tell(peer, OTHER_NOTES[0])
    staged = stage(peer)
    delete_input(told=gone)
    settle_wake(**staged)
    settle(Eager)
    assert [offer.input for offer in Offer.objects.all()] == [kept]


@pytest.mark.django_db(transaction=True)
def test_r7_mail_that_arrives_during_settlement_keeps_the_mailbox_due(owner):
    tell(owner)
    for number in range(15):
        staged = stage(owner)
        together(lambda staged=staged: settle_wake(**staged), lambda number=number: tell(owner, f"Note {number}."))
        assert Mailbox.objects.get().due_at <= timezone.now()


def test_r9_what_two_actions_cannot_cover_is_due_at_once(owner):
    for text in ("Where can I buy duck eggs?", "Who teaches the oboe?", "Is there a chess club?"):
        ask(owner, text)
    wake(owner, Eager())
    assert outcomes(owner) == ["sent", "sent", "unread"]
    assert Mailbox.objects.get().due_at <= timezone.now()
    wake(owner, Eager())
    assert outcomes(owner) == ["sent"] * 3
    assert Mailbox.objects.get().due_at is None


def test_r9_five_sources_become_five_findings_two_at_a_time(owner, peer, asked):
    for text in OTHER_NOTES:
        tell(peer, text)
    settle(Eager)
    assert sorted(owner.findings.values_list("text", flat=True)) == sorted([NOTE, *OTHER_NOTES])
    reviews = [wake for wake in owner.wakes.all() if wake.steps[0]["step"] == "review"]
    assert len(reviews) == 3


def test_r9_mail_for_a_paused_interest_is_parked_and_not_due(owner, peer, asked):
    wake(peer, Eager())
    pause_interest(interest=asked)
    settle(Eager)
    assert (outcomes(owner)[-1], Mailbox.objects.get(pk=owner.pk).due_at) == ("unread", None)
    reopen_interest(interest=asked)
    settle(Eager)
    assert owner.findings.get().text == NOTE


def test_r9_contributions_past_the_daily_limit_wait_for_the_next_day(owner, peer, settings):
    settings.LUCID_CONTRIBUTIONS_PER_DAY = 2
    for text in OTHER_NOTES:
        tell(peer, text)
    ask(owner)
    settle(Eager)
    assert owner.findings.count() == 2
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        settle(Eager)
    assert owner.findings.count() == 4


def test_r10_an_interest_that_got_no_request_is_not_settled(owner):
    class Idle(Eager):
        def ask(self, material, tools):
            tools.read_available_messages()

    ask(owner)
    wake(owner, Idle())
    assert outcomes(owner) == ["unread"]
    assert Wake.objects.values_list("state", "outcome").get() == ("failed", "step-unfinished")


@pytest.mark.parametrize(("sharing", "outcome"), [("auto", "sent"), ("ask", "held"), ("never", "no-action")])
def test_r10_an_interest_is_published_held_or_recorded_as_unshared(owner, sharing, outcome):
    interest = ask(owner, sharing=sharing)
    wake(owner, Eager())
    assert outcomes(owner) == [outcome]
    assert [request.event.sources for request in Request.objects.all()] == [[interest.cause_id]] * (sharing == "auto")


def test_r10_a_double_click_opens_one_cycle(owner):
    interest = ask(owner)
    check_interest(interest=interest)
    check_interest(interest=interest)
    settle(Eager)
    assert outcomes(owner) == ["superseded", "superseded", "sent"]
    assert Request.objects.count() == 1


def test_r10_words_edited_during_the_wake_never_leave(owner):
    interest = ask(owner)
    staged = stage(owner)
    edit_interest(interest=interest, text="Where can I buy duck eggs?")
    settle_wake(**staged)
    settle(Eager)
    assert Message.objects.get().text == "Where can I buy duck eggs?"


def test_r11_an_interest_waits_until_its_note_has_been_rewritten(owner, peer, asked):
    class Deaf(Eager):
        def reflect(self, material, tools):
            tools.read_available_messages()

    wake(peer, Eager())
    give_guidance(interest=asked, text="Nearby only.")
    settle(Deaf)
    assert outcomes(owner) == ["sent", "unread", "set-aside"]
    assert not owner.findings.exists()

    retry_agent(user=owner)
    brain = Eager()
    settle(lambda: brain)
    assert [type(material).__name__ for material in brain.seen] == ["Reflect", "Review"]
    assert brain.seen[1].note == "Nearby only."
    assert owner.findings.get().text == NOTE


def test_r11_rejected_messages_are_reviewed_once_more_after_a_rewrite(owner, asked):
    settle(Dismissive)
    give_guidance(interest=asked, text="Free is best.")
    settle(Dismissive)
    assert outcomes(owner, Delivery.Lane.PEER) == ["no-action", "no-action"]
    give_guidance(interest=asked, text="Cafes count too.")
    settle(Eager)
    assert owner.findings.get().text == NOTE


def test_r11_guidance_given_during_an_outage_comes_before_the_interrupted_review(owner, peer, asked):
    wake(peer, Eager())
    interrupt_wake(claim=claim(owner), outage=Outage("server-error"))
    give_guidance(interest=asked, text="Nearby only.")
    retry_agent(user=owner)
    wake(owner, brain := Eager())
    assert brain.seen[-1].note == "Nearby only."


def test_what_an_edit_brings_back_is_reviewed_against_the_same_crowd(owner, peer, asked):
    wake(peer, Eager())
    wake(owner, before := Dismissive())
    edit_interest(interest=asked, text="Who mends sewing machines?")
    wake(owner, after := Dismissive())
    assert after.seen[-1].crowd == before.seen[-1].crowd != ()
