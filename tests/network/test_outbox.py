from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from discovery.interests import check_interest, close_interest
from discovery.notes import give_guidance
from discovery.projections.progress import describe_interests
from network.models import Message, Request
from network.offers import reword_offer
from network.outbox import approve_message, decline_message, expire_holds, withdraw_message
from network.refusals import Conflict
from network.users import update_profile
from tests.cast import INTEREST, NOTE, OTHER_NOTES, Eager, ask, outcomes, settle, tell, together

PHONE = "+44 7911 123456"


def sent():
    return " ".join(Message.objects.exclude(event=None).values_list("text", flat=True))


def seen_by(user):
    return [
        (view.progress, view.explanation) for view in describe_interests(viewer=user, interests=user.interests.all())
    ]


def test_p1_requests_and_offers_pass_the_gate_and_p5_the_outbox_shows_what_it_removed(owner, peer):
    ask(owner, f"{INTEREST} Write to olive@example.org.")
    tell(peer, f"{NOTE} Ring me on {PHONE}.")
    settle(Eager)
    assert sent() in (f"{INTEREST} {NOTE}", f"{NOTE} {INTEREST}")
    assert "olive@example.org" in str(owner.messages.get().removed)
    assert PHONE in str(peer.messages.get().removed)


def test_p2_a_new_never_share_term_stops_an_open_request_and_is_struck_from_an_old_offer(owner, peer, outsider):
    tell(peer)
    ask(outsider, "Has anyone heard of project Kestrel?")
    settle(Eager)
    update_profile(user=peer, never_share=["Library"])
    update_profile(user=outsider, never_share=["kestrel"])
    ask(owner)
    settle(Eager)
    assert "library" not in owner.findings.get().text
    assert outsider.requests.get().state == "withdrawn"


def test_p3_guidance_posts_nothing_and_a_wording_from_the_note_is_held(owner):
    class Quoting(Eager):
        def ask(self, material, tools):
            tools.post_shared_message(text=f"{material.interest} {material.note}")

    interest = ask(owner)
    settle(Quoting)
    give_guidance(interest=interest, text="It is a walnut treadle model.")
    settle(Quoting)
    assert owner.messages.count() == 1
    check_interest(interest=interest)
    settle(Quoting)
    assert "walnut" in owner.messages.get(state="held", hold="from-note").text
    assert "walnut" not in sent()


def test_p4_an_ask_offer_waits_until_a_request_needs_it_and_p6_looks_like_silence(owner, peer):
    ask(owner)
    settle(Eager)
    silence = seen_by(owner)
    tell(peer, sharing="ask")
    tell(peer, "The ferry leaves earlier in winter.", sharing="ask")
    settle()
    held = peer.messages.get()
    assert (held.state, held.text, held.request.text) == ("held", NOTE, INTEREST)
    assert seen_by(owner) == silence
    decline_message(message=held)
    check_interest(interest=owner.interests.get())
    settle()
    assert seen_by(owner) == silence
    assert peer.messages.count() == 1


def test_p4_what_is_free_to_leave_does_not_wait_for_what_is_held(owner, peer):
    tell(peer)
    tell(peer, OTHER_NOTES[0], sharing="ask")
    ask(owner)
    settle(Eager)
    assert owner.findings.get().text == NOTE
    assert approve_message(message=peer.messages.get(state="held")).role == "ambient"


def test_p4_a_never_input_is_shown_to_no_brain(owner, peer):
    brain = Eager()
    tell(peer, sharing="never")
    ask(owner)
    settle(lambda: brain)
    assert NOTE not in str(brain.seen)
    assert (peer.offers.count(), peer.messages.count()) == (0, 0)


@pytest.mark.django_db(transaction=True)
def test_p4_approval_publishes_exactly_the_approved_words_once(owner, peer):
    tell(peer, sharing="ask")
    ask(owner)
    settle(Eager)
    words = f"The repair cafe mends sewing machines. Ring me on {PHONE}."
    together(*[lambda: approve_message(message=peer.messages.get(), text=words)] * 3)
    settle(Eager)
    assert outcomes(owner) == ["sent", "reported"]
    assert owner.findings.get().text == words
    with pytest.raises(Conflict):
        approve_message(message=peer.messages.get(), text="Other words.")


def test_p4_a_hold_expires_after_a_week(owner):
    ask(owner, sharing="ask")
    settle(Eager)
    with time_machine.travel(timezone.now() + timedelta(days=7, minutes=1)):
        with pytest.raises(Conflict, match="expired"):
            approve_message(message=owner.messages.get())
        expire_holds()
    assert owner.messages.get().state == "expired"


def test_p4_a_hold_ends_with_its_request_and_is_asked_again_in_the_next_cycle(owner, peer):
    tell(peer, sharing="ask")
    interest = ask(owner)
    settle(Eager)
    check_interest(interest=interest)
    settle(Eager)
    assert list(peer.messages.order_by("created_at").values_list("state", flat=True)) == ["expired", "held"]
    close_interest(interest=interest)
    with pytest.raises(Conflict, match="expired"):
        approve_message(message=peer.messages.latest("created_at"))


def test_only_a_few_replies_wait_for_approval_at_once_and_the_rest_follow(owner, peer, settings):
    settings.LUCID_HELD_REPLIES = 2
    for text in OTHER_NOTES:
        tell(peer, text, sharing="ask")
    ask(owner)
    waiting = []
    for _ in OTHER_NOTES:
        settle(Eager)
        waiting.append(peer.messages.filter(state="held").count())
        approve_message(message=peer.messages.filter(state="held").earliest("created_at"))
    settle(Eager)
    assert (waiting, owner.findings.count()) == ([2, 2, 2, 1], 4)


def test_p5_a_withdrawn_request_reaches_nobody_new(owner, peer):
    ask(owner)
    settle(Eager)
    withdraw_message(message=owner.messages.get())
    tell(peer)
    settle(Eager)
    assert (Request.objects.get().state, outcomes(peer)) == ("withdrawn", ["prepared"])


def test_an_author_can_restore_a_removed_word(owner, peer):
    text = f"{NOTE} Ring them on {PHONE}."
    tell(peer, text)
    settle(Eager)
    assert PHONE not in peer.offers.get().text
    reword_offer(offer=peer.offers.get(), text=text)
    ask(owner)
    settle(Eager)
    assert owner.findings.get().text == text
