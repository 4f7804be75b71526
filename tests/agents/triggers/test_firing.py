from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.db import transaction
from django.utils import timezone

from agents.controls import pause_agent, resume_agent
from agents.settlement import settle_wake
from agents.triggers.firing import fire_due
from agents.triggers.managing import When, change_trigger, delete_trigger, pause_trigger
from agents.triggers.models import Trigger
from agents.triggers.projections import describe_trigger
from network.models import Event
from network.users import update_profile
from tests.agents.triggers.arrange import history, make, notices, tick, webhook
from tests.cast import Eager, settle, stage, together

MONDAY = datetime(2031, 1, 6, 8, tzinfo=UTC)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


@pytest.fixture
def clock():
    with time_machine.travel(MONDAY) as traveller:
        yield traveller


def slots(trigger):
    return list(trigger.runs.order_by("slot").values_list("slot", flat=True))


def state(trigger):
    return describe_trigger(viewer=trigger.user, trigger=Trigger.objects.get(pk=trigger.pk)).state


def test_a_slot_fires_once_even_if_the_clock_is_set_back(clock, owner):
    trigger = make(owner, "Remind me to stretch", cron="0 9 * * *")
    for moment in (MONDAY, MONDAY + HOUR, MONDAY, MONDAY + HOUR):
        clock.move_to(moment)
        tick(2)
    assert (slots(trigger), notices(owner)) == ([MONDAY + HOUR], ["Mine: Remind me to stretch"])
    kinds = Event.objects.filter(subject=trigger.pk).order_by("created_at").values_list("kind", flat=True)
    assert list(kinds) == ["trigger-created", "trigger-fired", "trigger-started", "trigger-completed"]


def test_only_the_latest_missed_slot_is_made_up(clock, owner):
    trigger = make(owner, cron="0 9 * * *")
    pause_agent(user=owner)
    for _ in range(3):
        clock.shift(100 * DAY)
        tick()
    resume_agent(user=owner)
    tick(2)
    assert (slots(trigger), history(trigger)) == ([MONDAY + 299 * DAY + HOUR], ["done"])


def test_a_later_slot_replaces_one_that_is_still_waiting(clock, owner):
    trigger = make(owner, cron="0 9 * * *")
    clock.shift(HOUR)
    fire_due()
    staged = stage(owner)
    clock.shift(DAY)
    fire_due()
    settle_wake(**staged)
    tick()
    assert (history(trigger), len(notices(owner))) == (["skipped", "done"], 1)


def test_a_schedule_follows_its_user_to_another_time_zone(clock, owner):
    trigger = make(owner, cron="0 18 * * *")
    update_profile(user=owner, time_zone="Asia/Tokyo")
    tick()
    clock.shift(HOUR)
    tick()
    assert slots(trigger) == [MONDAY + HOUR]


def test_a_finished_one_off_is_not_a_broken_schedule(clock, owner):
    once, broken = make(owner, at="2031-01-06T09:00"), make(owner, cron="0 9 * * *")
    Trigger.objects.filter(pk=broken.pk).update(cron=["0 9 * * NEVER"])
    assert state(once) == "active"
    for _ in range(2):
        clock.shift(DAY)
        tick()
    assert [(state(one), history(one)) for one in (once, broken)] == [("finished", ["done"]), ("broken", [])]


def test_the_hourly_limit_thins_a_schedule_and_only_delays_events(clock, owner, settings):
    settings.LUCID_TRIGGER_RUNS_PER_HOUR = 2
    often, on_call, ring = make(owner, cron="* * * * * *"), make(owner, on="build"), webhook(owner)
    for number in range(4):
        ring(number=number)
        clock.shift(2)
        tick()
    assert (len(history(often)), len(history(on_call))) == (2, 2)
    clock.shift(HOUR)
    tick()
    assert (len(history(often)), history(on_call)) == (3, ["done"] * 4)


def test_an_event_fires_only_its_owners_matching_triggers_that_existed(owner, peer):
    ring = webhook(owner)
    ring(action="opened", text="Too early")
    trigger, others = make(owner, on="build", condition={"payload.action": "opened"}), make(peer, on="build")
    other_type = make(owner, on="deploy")
    ring(action="closed", text="No match")
    ring(action="opened", text="A match", type="deploy")
    tick(2)
    assert (history(trigger), history(others), history(other_type)) == (["done"], [], [])
    assert notices(owner) == ["Mine: A match"]


def test_an_edit_judges_earlier_events_by_the_old_terms(owner):
    ring, trigger = webhook(owner), make(owner, on="build", condition={"summary": "Old"})
    ring(text="Old")
    ring(text="New")
    change_trigger(trigger=trigger, when=When(event_type="build", condition={"summary": "New"}))
    tick()
    assert notices(owner) == ["Mine: Old"]


def test_an_edit_keeps_delayed_events_that_still_match_and_counts_the_others(clock, owner, settings):
    settings.LUCID_TRIGGER_RUNS_PER_HOUR = 1
    ring, trigger = webhook(owner), make(owner, on="build", condition={"payload.old": "yes"})
    ring(text="First", old="yes")
    tick()
    for text, old, new in [("Old", "yes", "no"), ("New", "no", "yes"), ("Both", "yes", "yes")]:
        ring(text=text, old=old, new=new)
    change_trigger(trigger=trigger, when=When(event_type="build", condition={"payload.new": "yes"}))
    clock.shift(2 * HOUR)
    tick(2)
    assert (notices(owner), history(trigger)) == (["Mine: First", "Mine: Both"], ["done", "skipped", "done"])
    assert trigger.runs.get(outcome="skipped").detail == "Your change to the trigger ruled out 1 delayed event."


def test_the_network_is_not_idle_while_an_event_waits_for_beat_alone(owner, settings, client):
    def idle():
        settle(Eager)
        return client.get("/api/dev/diagnostics/", headers={"Host": "127.0.0.1:3080"}).json()["idle"]

    settings.LUCID_DEV, settings.LUCID_TRIGGER_RUNS_PER_HOUR = True, 1
    ring, trigger = webhook(owner), make(owner, on="build")
    ring(text="One")
    ring(text="Two")
    assert not idle()
    pause_agent(user=owner)
    assert idle()
    resume_agent(user=owner)
    tick(2)
    assert (idle(), trigger.sightings.count()) == (True, 1)


@pytest.mark.parametrize("stop", [pause_trigger, delete_trigger])
def test_r7_pausing_or_deleting_drops_a_staged_run(owner, stop):
    ring, trigger = webhook(owner), make(owner, on="build")
    ring(text="Before")
    fire_due()
    staged = stage(owner)
    stop(trigger=trigger)
    settle_wake(**staged)
    ring(text="Meanwhile")
    if stop is pause_trigger:
        pause_trigger(trigger=trigger, paused=False)
    tick()
    assert notices(owner) == []


def test_no_trigger_fires_itself_and_a_chain_ends(owner):
    ring, first = webhook(owner), make(owner, on="build")
    followers = [make(owner, on="trigger-completed") for _ in range(3)]
    ring(text="Go")
    tick(5)
    assert history(first) == ["done"]
    for follower in followers:
        chains = list(follower.runs.values_list("chain", flat=True))
        assert sorted(map(len, chains)) == [1, 2, 2]
        assert not any(follower.pk in chain for chain in chains)


@pytest.mark.django_db(transaction=True)
def test_two_beats_fire_once_and_an_event_that_commits_late_is_not_missed(owner):
    on_call, yearly = make(owner, on="build"), make(owner, cron="0 0 1 1 *")
    long_ago = timezone.now() - 400 * DAY
    Trigger.objects.filter(pk=yearly.pk).update(done_until=long_ago, due_at=long_ago)

    def received(text):
        Event.objects.create(kind="webhook-received", author=owner, text=text, payload={"type": "build"})

    with transaction.atomic():
        received("Begun first, committed last")
        together(lambda: received("Begun last"))
        together(fire_due, fire_due)
        assert (on_call.runs.count(), yearly.runs.count()) == (1, 1)
    together(fire_due, fire_due)
    assert (on_call.runs.count(), yearly.runs.count()) == (2, 1)
