from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from agents.sweep import sweep
from discovery.interests import check_interest
from network import matching, queue
from network.blocks import block_peer
from network.encoder import encode, encoder_name
from network.models import Delivery, Mailbox, Offer, Request
from network.offers import withdraw_offer
from network.users import disable_user
from tests.cast import (
    NOTE,
    OTHER_NOTES,
    UNRELATED,
    Eager,
    UserFactory,
    ask,
    claim,
    match,
    outcomes,
    settle,
    tell,
    together,
    wake,
)


def reached(request):
    return set(Delivery.objects.filter(event=request.event_id).values_list("mailbox", flat=True))


def knowing(*texts):
    users = [UserFactory() for _ in texts]
    for user, text in zip(users, texts, strict=True):
        tell(user, text)
    settle(Eager)
    return users


def test_a_request_reaches_only_the_nearest_few_and_never_its_own_user(owner, settings):
    settings.LUCID_AGENTS_ASKED = 2
    *near, _, _ = knowing(NOTE, OTHER_NOTES[1], "The cobbler on the corner resoles boots.", UNRELATED)
    tell(owner)
    settle(Eager)
    ask(owner)
    settle(Eager)
    assert reached(Request.objects.get()) == {user.pk for user in near}


def test_one_owner_of_many_near_copies_hides_nobody(owner, peer):
    (other,) = knowing(OTHER_NOTES[3])
    told, vector = tell(peer, sharing="never"), encode(["Where to get a broken sewing machine repaired."])[0]
    copy = {"user": peer, "input": told, "text": NOTE, "vector": vector, "encoder": encoder_name(), "matched": True}
    Offer.objects.bulk_create(Offer(**copy) for _ in range(300))
    ask(owner)
    wake(owner, Eager())
    match()
    assert reached(Request.objects.get()) == {peer.pk, other.pk}


def test_a_new_offer_reaches_only_the_nearest_open_requests(owner, peer, settings):
    settings.LUCID_REQUESTS_REACHED = 1
    ask(owner, "Who can mend a wobbly chair?")
    nearest = ask(owner)
    settle(Eager)
    tell(peer)
    settle(Eager)
    assert [finding.interest for finding in owner.findings.all()] == [nearest]


def test_disabled_blocked_and_withdrawn_are_not_asked(owner):
    disabled, blocker, withdrawn, asked = knowing(*OTHER_NOTES)
    disable_user(user=disabled)
    block_peer(user=blocker, peer=owner)
    withdraw_offer(offer=withdrawn.offers.get())
    ask(owner)
    settle(Eager)
    assert reached(Request.objects.get()) == {asked.pk}


def test_a_check_prefers_offers_that_the_interest_has_not_seen(owner, settings):
    settings.LUCID_AGENTS_ASKED = 2
    knowing(*OTHER_NOTES)
    interest = ask(owner)
    settle(Eager)
    check_interest(interest=interest)
    settle(Eager)
    first, second = map(reached, Request.objects.order_by("created_at"))
    assert (len(first), len(second), first & second) == (2, 2, set())


def test_everyone_routing_asks_every_active_agent(owner, peer, outsider, settings):
    settings.LUCID_ROUTING = "everyone"
    disable_user(user=UserFactory())
    ask(owner)
    settle(Eager)
    assert reached(Request.objects.get()) == {peer.pk, outsider.pk}
    tell(peer)
    settle()
    assert owner.findings.get().text == NOTE


@pytest.mark.django_db(transaction=True)
def test_r16_a_request_and_an_offer_that_arrive_together_travel_exactly_once(owner, peer):
    for _ in range(8):
        told, interest = tell(peer), ask(owner)
        wake(peer, Eager())
        wake(owner, Eager())
        request, offer = Request.objects.get(interest_id=interest.pk), told.offers.get()
        from_request = [lambda request=request: matching.match_request(request_id=request.pk)] * 2
        together(*from_request, lambda offer=offer: matching.match_offers(offer_ids=[offer.pk]))
        assert Delivery.objects.filter(event=request.event_id).count() == 1
        withdraw_offer(offer=offer)


def test_r16_the_sweep_sends_again_what_the_broker_lost(owner, peer, django_capture_on_commit_callbacks):
    ask(owner)
    tell(peer)
    wake(owner, Eager())
    wake(peer, Eager())
    tell(owner, UNRELATED)

    def swept():
        with django_capture_on_commit_callbacks(execute=True):
            sweep()
        return queue.waiting_tasks(queue.LIVE), queue.waiting_tasks(queue.BULK)

    assert swept() == (0, 0)
    with time_machine.travel(timezone.now() + timedelta(seconds=20)):
        assert swept() == (1, 2)
        assert Mailbox.objects.get(pk=owner.pk).queued_at > timezone.now() - timedelta(seconds=10)


def test_requests_that_a_new_offer_reached_wait_behind_one_that_was_just_published(owner, peer, outsider):
    ask(owner)
    settle(Eager)
    tell(peer)
    wake(peer, Eager())
    match()
    assert not Mailbox.objects.get(pk=peer.pk).urgent
    fresh = ask(outsider)
    wake(outsider, Eager())
    match()
    assert Mailbox.objects.get(pk=peer.pk).urgent
    assert [(one.event.subject == fresh.pk, one.late) for one in claim(peer).deliveries] == [
        (True, False),
        (False, True),
    ]


def test_a_request_is_answered_without_waiting_for_a_backlog_of_inputs(owner, peer, settings):
    settings.LUCID_WAKE_BATCH = 3
    tell(peer)
    settle(Eager)
    for note in OTHER_NOTES:
        tell(peer, note)
    ask(owner)
    wake(owner, Eager())
    match()
    wake(peer, Eager())
    assert outcomes(peer) == ["prepared", "unread", "unread", "unread", "unread", "sent"]
    mailbox = Mailbox.objects.get(pk=peer.pk)
    assert (mailbox.due_at is not None, mailbox.urgent) == (True, False)
