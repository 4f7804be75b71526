import logging
from datetime import timedelta

import time_machine
from django.utils import timezone

from agents.brains.protocol import Outage
from agents.controls import pause_agent, pause_everyone, resume_agent, resume_everyone, retry_agent
from agents.settlement import settle_wake
from agents.status import describe_agent, is_idle
from agents.sweep import sweep
from network.models import Mailbox, Request
from tests.cast import NOTE, Eager, ask, claim, outcomes, settle, stage, tell, wake


class Unreachable(Eager):
    def prepare(self, material):
        raise Outage("server-error")


class Allergic(Eager):
    def prepare(self, material):
        if "Poison." in material.passages:
            raise ValueError(material.passages)
        return super().prepare(material)


def test_r13_an_outage_backs_off_further_each_time_and_loses_nothing(owner):
    tell(owner)
    rests = []
    with time_machine.travel(timezone.now(), tick=False) as clock:
        for _ in range(5):
            assert wake(owner, Unreachable())
            assert not wake(owner, Unreachable())
            rests.append((Mailbox.objects.get().due_at - timezone.now()).total_seconds())
            assert describe_agent(user=owner).resting_because == "server-error"
            clock.shift(rests[-1])
        wake(owner, Eager())
    assert rests == [5, 10, 20, 40, 80]
    assert outcomes(owner) == ["prepared"]


def test_r13_an_outage_keeps_the_steps_before_it_and_new_mail_does_not_end_the_rest(owner):
    tell(owner)
    ask(owner)
    wake(owner, Unreachable())
    tell(owner, "Another note.")
    assert outcomes(owner) == ["unread", "sent", "unread"]
    assert not wake(owner, Eager())


def test_r13_one_bad_delivery_is_set_aside_after_three_tries_and_the_rest_flows(owner, caplog):
    for text in ("Before.", "Poison.", "After."):
        tell(owner, text)
    with caplog.at_level(logging.ERROR):
        settle(Allergic)
    assert outcomes(owner) == ["prepared", "set-aside", "prepared"]
    assert [len(failed.horizon["deliveries"]) for failed in owner.wakes.filter(state="failed").order_by("pk")] == [
        3,
        1,
        1,
        1,
    ]
    assert describe_agent(user=owner).set_aside == 1
    assert "ValueError" in caplog.text
    assert "Poison." not in caplog.text

    assert retry_agent(user=owner) == 1
    settle(Eager)
    assert outcomes(owner) == ["prepared"] * 3


def test_r13_mail_that_keeps_killing_its_worker_is_set_aside(owner):
    tell(owner)
    with time_machine.travel(timezone.now(), tick=False) as clock:
        while claim(owner):
            clock.shift(timedelta(minutes=5))
            sweep()
    assert outcomes(owner) == ["set-aside"]


def test_r14_pause_cancels_the_running_wake_lets_mail_gather_and_touches_nobody_else(owner, peer):
    ask(owner)
    tell(peer)
    mine, theirs = stage(owner), stage(peer)
    pause_agent(user=owner)
    assert (settle_wake(**mine), settle_wake(**theirs)) == (False, True)
    tell(owner, "Another note.")
    settle(Eager)
    assert outcomes(owner) == ["unread", "unread"]
    assert is_idle()

    resume_agent(user=owner)
    assert not is_idle()
    settle(Eager)
    assert owner.findings.get().text == NOTE


def test_r14_the_global_pause_stops_all_and_keeps_personal_pauses(owner, peer):
    ask(owner)
    tell(peer)
    pause_agent(user=peer)
    running = stage(owner)
    pause_everyone()
    assert not settle_wake(**running)
    settle(Eager)
    assert not Request.objects.exists()

    resume_everyone()
    settle(Eager)
    assert (outcomes(owner), outcomes(peer)) == (["sent"], ["unread"])
