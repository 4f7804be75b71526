import threading

import pytest
from django.db import IntegrityError, transaction

from discovery.interests import check_interest
from discovery.notes import give_guidance
from network.mailboxes import locked
from network.models import Delivery, Event, Input
from network.refusals import Conflict
from network.users import disable_user, enable_user
from tests.cast import NOTE, OTHER_NOTES, Eager, ask, match, outcomes, settle, tell, together, wake

concurrent = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize(
    "change",
    [
        lambda events: events.update(text="Something else"),
        lambda events: events.update(text="", payload={}, kind="check-asked"),
        lambda events: events.update(payload={"new": 1}),
        lambda events: events.delete(),
    ],
)
def test_r1_events_are_append_only(owner, change):
    events = Event.objects.filter(pk=tell(owner).event_id)
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        change(events)
    assert events.get().text == NOTE


@concurrent
def test_r2_a_writer_that_started_later_cannot_commit_a_higher_number_first(owner):
    first_holds, second_done = threading.Event(), threading.Event()
    overtook = []

    def slow():
        with locked(owner.pk) as mailboxes:
            event = Event.objects.create(kind=Event.Kind.INPUT_TOLD, author=owner, text="slow")
            mailboxes.deliver(event, to=owner.pk, lane=Delivery.Lane.INPUT)
            first_holds.set()
            overtook.append(second_done.wait(0.5))

    def quick():
        first_holds.wait(10)
        tell(owner, "quick")
        second_done.set()

    together(slow, quick)
    assert overtook == [False]
    assert list(Delivery.objects.order_by("sequence").values_list("sequence", "event__text")) == [
        (1, "slow"),
        (2, "quick"),
    ]


@concurrent
def test_r2_writers_that_name_mailboxes_in_any_order_leave_no_gap_and_never_deadlock(owner, peer, outsider):
    def write(*users):
        for _ in range(25):
            with locked(*(user.pk for user in users)) as mailboxes:
                event = Event.objects.create(kind=Event.Kind.DIRECT_SENT, author=users[0])
                for user in users:
                    mailboxes.deliver(event, to=user.pk, lane=Delivery.Lane.PEER)

    def read():
        seen = [sorted(Delivery.objects.filter(mailbox=owner.pk).values_list("sequence", flat=True)) for _ in range(60)]
        return all(numbers == list(range(1, len(numbers) + 1)) for numbers in seen)

    writers = [lambda: write(owner, peer, outsider), lambda: write(outsider, peer, owner), lambda: write(peer, owner)]
    assert together(read, *writers)[0]
    assert len(outcomes(owner)) == 75


def test_r3_enabling_skips_peers_old_mail_but_keeps_ones_own(owner, peer):
    interest = ask(owner)
    tell(peer)
    settle(Eager)
    tell(peer, OTHER_NOTES[0])
    settle(Eager, listen=False)
    tell(owner, "The museum is free on the first Sunday of each month.")
    disable_user(user=owner)
    enable_user(user=owner)
    settle(Eager)
    assert outcomes(owner) == ["sent", "reported", "below-floor", "prepared"]
    assert [finding.text for finding in owner.findings.all()] == [NOTE]

    check_interest(interest=interest)
    settle(Eager)
    assert owner.findings.count() == 2


def test_r3_open_requests_reach_an_enabled_user_as_new_deliveries(owner, peer):
    tell(peer)
    settle(Eager)
    ask(owner)
    wake(owner, Eager())
    match()
    disable_user(user=peer)
    settle(Eager)
    assert not owner.findings.exists()
    enable_user(user=peer)
    settle(Eager)
    assert outcomes(peer, Delivery.Lane.PEER) == ["below-floor", "sent"]
    assert owner.findings.get().text == NOTE


def test_r4_the_same_key_returns_the_first_result_for_that_user_alone(owner, peer):
    assert tell(owner, key="a") == tell(owner, key="a") != tell(peer, key="a")
    interest = ask(owner, key="b")
    assert ask(owner, key="b") == interest
    assert check_interest(interest=interest, key="c") == check_interest(interest=interest, key="c")
    assert [give_guidance(interest=interest, text="Nearby only.", key="d")[1] for _ in range(2)] == [True, False]
    assert len(outcomes(owner)) == 4


@pytest.mark.parametrize(
    "again",
    [
        lambda user: tell(user, "Other words.", key="a"),
        lambda user: tell(user, key="a", sharing="never"),
        lambda user: ask(user, NOTE, key="a"),
    ],
)
def test_r4_the_same_key_with_other_content_is_a_conflict(owner, again):
    tell(owner, key="a")
    with pytest.raises(Conflict):
        again(owner)
    assert len(outcomes(owner)) == 1


@concurrent
def test_r4_one_key_sent_four_times_at_once_stores_one_input(owner):
    assert len(set(together(*[lambda: tell(owner, key="a").pk] * 4))) == 1
    assert Input.objects.count() == 1


def test_r3_a_request_that_was_dropped_while_its_asker_was_away_is_asked_again(owner, peer):
    tell(peer)
    settle(Eager)
    ask(owner)
    wake(owner, Eager())
    match()
    disable_user(user=owner)
    settle(Eager)
    enable_user(user=owner)
    settle(Eager)
    assert outcomes(peer, Delivery.Lane.PEER) == ["withdrawn", "sent"]
