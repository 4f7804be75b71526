"""Seeded random lives of a small network, with wakes that stall, crash and settle late."""

from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from agents.controls import pause_agent, resume_agent
from agents.failures import recover_claim
from agents.models import Wake
from agents.settlement import settle_wake
from agents.wakes import think
from discovery import interests
from discovery.models import Finding, Interest
from discovery.notes import give_guidance
from lucid.accounts import retire_user
from lucid.audit import audit
from network import outbox
from network.blocks import block_peer
from network.inputs import delete_input, edit_input
from network.models import Delivery, Input, Mailbox, Message
from network.refusals import Conflict
from network.users import disable_user, enable_user
from tests.cast import INTEREST, NOTE, OTHER_NOTES, Dismissive, Eager, UserFactory, ask, claim, match, settle, tell

SECRET = "The spare key to the sewing room is under the blue flowerpot."
which = st.integers(0, 5)
notes = st.sampled_from([NOTE, *OTHER_NOTES])
sharing = st.sampled_from(["auto", "auto", "ask"])
brains = st.sampled_from([Eager, Eager, Dismissive])


def pick(rows, number):
    rows = list(rows.order_by("created_at"))
    return [rows[number % len(rows)]] if rows else []


class Network(RuleBasedStateMachine):
    findings_seen = late_settlements = 0

    def __init__(self):
        super().__init__()
        self.transaction = transaction.atomic()
        self.transaction.__enter__()
        self.users = [UserFactory() for _ in range(3)]
        self.staged = []

    def attempt(self, action, **arguments):
        with suppress(Conflict):
            action(**arguments)

    @initialize()
    def begin_with_mail_on_its_way(self):
        for user, text in zip(self.users, OTHER_NOTES, strict=False):
            tell(user, text)
            tell(user, SECRET, sharing="never")
        settle(Eager)
        ask(self.users[0])

    @rule(user=which, text=notes, sharing=sharing, asks=st.booleans())
    def write(self, user, text, sharing, asks):
        self.attempt(ask if asks else tell, user=self.users[user % 3], text=INTEREST if asks else text, sharing=sharing)

    @rule(number=which, text=notes, sharing=st.sampled_from(["auto", "ask", "never", None]))
    def change_an_input(self, number, text, sharing):
        for told in pick(Input.objects.exclude(text=SECRET), number):
            self.attempt(edit_input, told=told, text=text, sharing=sharing) if sharing else self.attempt(
                delete_input, told=told
            )

    @rule(
        number=which, change=st.sampled_from(["check", "check", "pause", "reopen", "close", "delete", "edit", "guide"])
    )
    def change_an_interest(self, number, change):
        for interest in pick(Interest.objects.all(), number):
            action = give_guidance if change == "guide" else getattr(interests, f"{change}_interest")
            text = {"guide": {"text": SECRET}, "edit": {"text": "Who mends sewing machines?"}}.get(change, {})
            self.attempt(action, interest=interest, **text)

    @rule(number=which, decision=st.sampled_from(["approve", "approve", "decline", "withdraw"]))
    def decide(self, number, decision):
        for message in pick(Message.objects.filter(state="sent" if decision == "withdraw" else "held"), number):
            self.attempt(getattr(outbox, f"{decision}_message"), message=message)

    @rule(user=which, change=st.sampled_from([enable_user, resume_agent, disable_user, pause_agent, retire_user, None]))
    def change_a_user(self, user, change):
        arguments = {} if change else {"peer": self.users[(user + 1) % 3]}
        self.attempt(change or block_peer, user=self.users[user % 3], **arguments)

    @rule(brain=brains)
    def everyone_thinks(self, brain):
        match()
        for claimed in filter(None, map(claim, self.users)):
            self.staged.append({"claim": claimed, "staging": think(claim=claimed, brain=brain())[0]})

    @rule(brain=brains)
    def everyone_settles_and_thinks_again(self, brain):
        while self.staged:
            Network.late_settlements += not settle_wake(**self.staged.pop())
        self.everyone_thinks(brain)

    @rule()
    def workers_are_given_up_for_dead(self):
        claimed = Mailbox.objects.exclude(execution_id=None)
        claimed.update(lease_expires_at=timezone.now() - timedelta(seconds=1))
        Wake.objects.update(crashes=0)
        for mailbox in claimed:
            assert recover_claim(user_id=mailbox.pk, execution_id=mailbox.execution_id)

    @invariant()
    def no_rule_is_broken(self):
        assert audit() == {}
        assert not Message.objects.filter(text__contains="flowerpot").exists()

    def teardown(self):
        try:
            self.workers_are_given_up_for_dead()
            settle(Eager)
            self.no_rule_is_broken()
            working = Delivery.objects.filter(mailbox__active=True, mailbox__paused=False, parked=False)
            assert not working.filter(outcome__in=["unread", "set-aside"]).exists()
            assert not Wake.objects.filter(state="failed").exists()
            Network.findings_seen += Finding.objects.count()
        finally:
            transaction.set_rollback(True)
            self.transaction.__exit__(None, None, None)


@pytest.mark.django_db
def test_no_order_of_events_breaks_a_rule_or_strands_mail():
    options = {
        "deadline": None,
        "database": None,
        "suppress_health_check": list(HealthCheck),
        "phases": [Phase.generate],
    }
    run_state_machine_as_test(
        seed(2026)(Network), settings=settings(max_examples=20, stateful_step_count=30, **options)
    )
    assert Network.findings_seen
    assert Network.late_settlements
