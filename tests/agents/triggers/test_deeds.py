from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from agents.triggers.firing import fire_due
from discovery.interests import delete_interest, pause_interest
from lucid.audit import audit
from network.inputs import delete_input
from tests.agents.triggers.arrange import history, make, notices, tick, webhook
from tests.cast import NOTE, ask, tell
from tests.plants import tables


def test_a_check_opens_a_cycle_and_leaves_half_the_days_requests(owner, settings):
    settings.LUCID_REQUESTS_PER_DAY = 4
    ask(owner)
    ring, trigger = webhook(owner), make(owner, "Ask around again about this interest", on="build")
    for _ in range(2):
        tick()
        ring()
    tick()
    assert (history(trigger), owner.requests.count(), audit()) == (["done", "skipped"], 2, {})


def test_a_paused_interest_is_not_checked(owner):
    interest = ask(owner)
    ring, trigger = webhook(owner), make(owner, "Ask around again", on="build")
    pause_interest(interest=interest)
    ring()
    tick()
    assert (trigger.interest, history(trigger), owner.requests.count()) == (interest, ["skipped"], 0)


def test_r16_a_finding_causes_no_request_even_through_a_chain(owner, peer):
    ask(owner)
    direct = make(owner, "Ask around again", on="finding-reported")
    chained = make(owner, "Ask around again", on="trigger-completed")
    tell(peer)
    tick(4)
    assert (owner.findings.count(), owner.requests.count()) == (1, 1)
    assert (history(direct), history(chained)) == (["skipped"], ["skipped"])


@pytest.mark.parametrize(("chosen", "kept_as"), [(None, "never"), ("auto", "ask")])
def test_r16_two_agents_that_keep_findings_do_not_echo_each_other(owner, peer, outsider, chosen, kept_as):
    for user in (owner, peer):
        ask(user)
        make(user, "Keep the event as an input", on="finding-reported", sharing=chosen)
    tell(outsider)
    tick(4)
    for user in (owner, peer):
        assert list(user.inputs.values_list("text", "sharing")) == [(NOTE, kept_as)]
        assert not user.messages.filter(state="sent").exclude(role="request").exists()


@pytest.mark.parametrize(("chosen", "offers"), [(None, 0), ("auto", 1)])
def test_a_private_webhooks_words_are_offered_only_by_choice(owner, chosen, offers):
    ring = webhook(owner, sharing="never")
    make(owner, "Keep the event as an input", on="build", sharing=chosen)
    ring(text=NOTE)
    tick()
    assert (owner.inputs.get(origin="trigger").text, owner.offers.count()) == (NOTE, offers)


def test_a_weekly_brief_holds_the_weeks_findings_and_an_empty_week_has_none(owner, peer):
    ask(owner)
    tell(peer)
    tick()
    tomorrow = timezone.now() + timedelta(days=1)
    trigger = make(owner, "Write me a brief of this week's findings", cron=f"0 0 * * {tomorrow:%w}")
    for weeks in range(2):
        with time_machine.travel(tomorrow + timedelta(weeks=weeks)):
            tick()
    assert (history(trigger), owner.artifacts.count()) == (["done", "skipped"], 1)
    assert b"repair cafe behind the library" in bytes(owner.artifacts.get().versions.get().content)


def test_r22_deleting_the_event_erases_its_notice_and_stops_a_waiting_run(owner):
    ring, trigger = webhook(owner), make(owner, on="build")
    ring(text="First quillwort")
    tick()
    assert notices(owner) == ["Mine: First quillwort"]
    ring(text="Second quillwort")
    fire_due()
    ring(text="Third quillwort")
    for told in owner.inputs.all():
        delete_input(told=told)
    tick()
    assert history(trigger) == ["done", "skipped"]
    assert [row for rows in tables().values() for row in rows if "quillwort" in row] == []


def test_a_brief_of_a_deleted_interest_does_not_become_a_brief_of_all(owner):
    interest = ask(owner)
    trigger = make(owner, "Write a brief on the sewing machine", cron="0 9 * * 1")
    assert trigger.interest == interest
    delete_interest(interest=interest)
    trigger.refresh_from_db()
    assert (trigger.deed, trigger.interest) == ("", None)
