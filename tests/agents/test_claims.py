import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from agents.claims import claim_wake, keeping_lease, renew_lease
from agents.failures import recover_claim
from agents.models import Wake
from agents.settlement import settle_wake
from agents.sweep import sweep
from discovery.notes import current_notes, give_guidance
from network.mailboxes import listen_now, locked
from network.models import Mailbox, Request
from tests.cast import Eager, ask, claim, match, outcomes, settle, stage, tell, together, wake
from tests.stack import eventually

concurrent = pytest.mark.django_db(transaction=True)


def run_out(user):
    Mailbox.objects.filter(pk=user.pk).update(lease_expires_at=timezone.now() - timedelta(seconds=1))


@concurrent
def test_r5_of_four_claimers_one_gets_the_wake(owner):
    ask(owner)
    claims = together(*[lambda: claim_wake(user_id=owner.pk)] * 4)
    assert sum(one is not None for one in claims) == 1
    assert Wake.objects.count() == 1


@concurrent
def test_r5_a_claim_waits_for_the_row_and_the_sweep_skips_it(owner):
    ask(owner)
    Mailbox.objects.update(queued_at=None)
    held, swept = threading.Event(), threading.Event()

    def hold():
        with locked(owner.pk):
            held.set()
            return swept.wait(10)

    def sweep_meanwhile():
        held.wait(10)
        sweep()
        swept.set()

    swept_while_held, _, claimed = together(
        hold, sweep_meanwhile, lambda: held.wait(10) and claim_wake(user_id=owner.pk)
    )
    assert swept_while_held
    assert claimed is not None


@concurrent
def test_r5_no_transaction_is_open_while_a_brain_decides(owner, peer):
    in_transaction = {}

    class Watchful(Eager):
        def __getattribute__(self, name):
            if name in ("reflect", "ask", "prepare", "answer", "review"):
                step = super().__getattribute__(name)
                return lambda *given: (in_transaction.update({name: connection.in_atomic_block}), step(*given))[1]
            return super().__getattribute__(name)

    tell(peer)
    give_guidance(interest=ask(owner), text="Nearby only.")
    settle(Watchful)
    assert in_transaction == dict.fromkeys(["reflect", "ask", "prepare", "answer", "review"], False)


def test_r6_a_batch_is_bounded_and_takes_guidance_first_and_inputs_last(owner, peer, settings):
    settings.LUCID_WAKE_BATCH = 5
    tell(owner)
    settle(Eager)
    for number in range(4):
        tell(owner, f"Note {number}.")
    ask(peer)
    wake(peer, Eager())
    match()
    give_guidance(interest=ask(owner, "Where can I buy duck eggs?"), text="Nearby only.")
    assert [delivery.event.kind for delivery in claim(owner).deliveries] == [
        "guidance-given",
        "interest-saved",
        "request-published",
        "input-told",
        "input-told",
    ]


def test_r6_a_retry_sees_the_same_and_the_next_wake_sees_the_settled_note(owner):
    interest = ask(owner)
    give_guidance(interest=interest, text="First.")
    settle(Eager)
    give_guidance(interest=interest, text="Second.")
    lost, retry, following = Eager(), Eager(), Eager()
    attempt = stage(owner, lost)["claim"]
    give_guidance(interest=interest, text="Third.")
    run_out(owner)
    sweep()
    wake(owner, retry)
    wake(owner, following)
    assert retry.seen == lost.seen
    assert (retry.seen[0].note, following.seen[0].note) == ("First.", "First. Second.")
    assert current_notes([interest.pk]).get().text == "First. Second. Third."
    assert Wake.objects.get(pk=attempt.wake.pk).state == "settled"


@concurrent
def test_r7_a_stale_worker_that_settles_late_records_nothing(owner):
    ask(owner)
    stale = stage(owner)
    run_out(owner)
    sweep()
    fresh = stage(owner)
    assert together(lambda: settle_wake(**stale), lambda: settle_wake(**fresh)) == [False, True]
    assert not settle_wake(**fresh)
    assert (Request.objects.count(), outcomes(owner)) == (1, ["sent"])


def test_r8_recovery_releases_only_the_expired_claim_that_it_names(owner):
    ask(owner)
    old = claim(owner)
    assert not recover_claim(user_id=owner.pk, execution_id=old.wake.execution_id)
    run_out(owner)
    assert recover_claim(user_id=owner.pk, execution_id=old.wake.execution_id)
    new = claim(owner)
    run_out(owner)
    assert not recover_claim(user_id=owner.pk, execution_id=old.wake.execution_id)
    assert (renew_lease(claim=old), renew_lease(claim=new)) == (False, True)


@concurrent
def test_r8_a_working_wake_renews_its_lease_and_learns_when_it_is_lost(owner, settings):
    settings.LUCID_LEASE_SECONDS = 0.4
    ask(owner)
    claimed = claim(owner)
    first = Mailbox.objects.get().lease_expires_at
    with keeping_lease(claimed) as lost:
        eventually(lambda: Mailbox.objects.get().lease_expires_at > first)
        assert not lost.is_set()
        Mailbox.objects.update(execution_id=None, lease_expires_at=None)
        assert lost.wait(30)


def test_r12_no_unread_mail_means_no_wake_and_no_model_call(owner, peer):
    tell(peer)
    ask(owner)
    settle()
    before = list(Wake.objects.order_by("pk").values_list("pk", "model_calls"))
    sweep()
    listen_now()
    assert not Mailbox.objects.exclude(due_at=None).exists()
    Mailbox.objects.update(due_at=timezone.now())
    assert (wake(owner), wake(peer)) == (False, False)
    assert list(Wake.objects.order_by("pk").values_list("pk", "model_calls")) == before
    assert not Mailbox.objects.exclude(due_at=None).exists()


@concurrent
def test_r8_a_claim_whose_connection_has_closed_is_recovered_before_its_lease_ends(owner, peer):
    ask(owner)
    ask(peer)
    together(lambda: claim(owner))
    claim(peer)
    eventually(lambda: sweep() or owner.wakes.get().state == "interrupted", seconds=10)
    assert peer.wakes.get().state == "running"
