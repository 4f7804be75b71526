"""Through real wakes: each failure has its name, and the mail is all there afterwards."""

from dataclasses import replace

import pytest
from django.utils import timezone

from agents.controls import retry_agent
from agents.status import describe_agent
from network.models import Delivery, Message
from tests.cast import NOTE, OTHER_NOTES, ask, outcomes, settle, tell, wake
from tests.endpoint import Reply, call, calls, completion, error, in_step, in_turn, say, sensible

OUTAGES = [
    ("rate-limited", error(429)),
    ("quota-spent", error(429, code="insufficient_quota")),
    ("server-error", error(503)),
    ("server-error", error(500)),
    ("timed-out", replace(say("late"), delay=1.2)),
    ("no-connection", Reply(b"{", headers={"Content-Length": "100"})),
    ("bad-key", error(401)),
    ("bad-key", error(403)),
    ("unknown-model", error(404, "The model `fake` does not exist")),
    ("no-tool-support", error(500, "tools param requires --jinja flag")),
    ("bad-response", Reply({"choices": []})),
]
FAILURES = [
    ("refused", completion({"refusal": "I cannot help with that."})),
    ("refused", say("", finish="content_filter")),
    ("cut-off", calls(("report_finding", {"message_ids": ["m1"]}), finish="length")),
    ("context-too-long", error(400, code="context_length_exceeded")),
    ("request-rejected", error(422)),
    ("no-tool-call", say("That looks useful!")),
    ("unknown-tool", call("send_email", to="someone")),
    ("malformed-tool-call", calls(("report_finding", '{"message_ids": ['))),
    ("malformed-tool-call", call("report_finding", message_ids=["m9"])),
    ("too-many-calls", call("read_available_messages")),
]


@pytest.fixture
def reply_on_its_way(endpoint, owner, peer):
    tell(peer)
    ask(owner)
    wake(peer)
    wake(owner)


def ended(user):
    return list(user.wakes.exclude(outcome="").values_list("state", "outcome"))


def assert_nothing_was_lost(endpoint, owner):
    assert not owner.findings.exists()
    endpoint.model = sensible
    retry_agent(user=owner)
    settle()
    assert owner.findings.get().text == NOTE


@pytest.mark.usefixtures("reply_on_its_way")
@pytest.mark.parametrize(("outcome", "reply"), OUTAGES, ids=[name for name, _ in OUTAGES])
def test_an_outage_is_named_and_rests_the_mailbox(endpoint, owner, settings, outcome, reply):
    settings.LUCID_MODEL_TIMEOUT_SECONDS = 1
    endpoint.model = lambda prompt: reply if prompt.step in ("review", "probe") else sensible(prompt)
    settle()
    assert ended(owner) == [("interrupted", outcome)]
    assert describe_agent(user=owner).resting_because == outcome
    assert outcomes(owner, Delivery.Lane.PEER) == ["unread"]
    assert len(endpoint.prompts_of("review")) == 1
    assert_nothing_was_lost(endpoint, owner)


@pytest.mark.usefixtures("reply_on_its_way")
@pytest.mark.parametrize(("outcome", "reply"), FAILURES, ids=[name for name, _ in FAILURES])
def test_a_failure_is_named_and_its_mail_is_set_aside(endpoint, owner, outcome, reply):
    endpoint.model = in_step("review", in_turn(reply))
    settle()
    assert ended(owner) == [("failed", outcome)] * 3
    assert outcomes(owner, Delivery.Lane.PEER) == ["set-aside"]
    assert_nothing_was_lost(endpoint, owner)


def test_a_tool_that_keeps_refusing_is_named(endpoint, owner):
    endpoint.model = in_turn(call("post_shared_message", text=" "))
    ask(owner)
    wake(owner)
    assert (ended(owner), outcomes(owner)) == ([("failed", "tool-refused")], ["unread"])


def test_reading_is_offered_until_it_has_been_done(endpoint, owner):
    endpoint.model = in_turn(call("read_available_messages"), call("post_shared_message", text="Who mends clocks?"))
    ask(owner)
    wake(owner)
    assert ["read_available_messages" in prompt.tools for prompt in endpoint.prompts] == [True, False]


def test_retry_after_decides_the_rest(endpoint, owner):
    endpoint.model = in_turn(error(429, headers={"Retry-After": "600"}))
    ask(owner)
    settle()
    assert (describe_agent(user=owner).resting_until - timezone.now()).total_seconds() == pytest.approx(600, abs=30)


@pytest.mark.usefixtures("reply_on_its_way")
def test_a_model_is_told_of_its_mistakes_and_can_recover(endpoint, owner):
    mistakes = [calls(("report_finding", "{oops")), call("report_finding", message_ids=["7"])]
    endpoint.model = in_step("review", in_turn(*mistakes, call("report_finding", message_ids=["m1"])))
    settle()
    last = endpoint.prompts[-1]
    assert [result["ok"] for result in last.results] == [False, False]
    assert "m1" in last.results[1]["detail"]
    assert "{oops" not in last.shown
    assert (owner.findings.get().text, ended(owner)) == (NOTE, [])


def test_calls_in_one_turn_all_count_whatever_their_order(endpoint, owner, peer):
    def scattered(prompt):
        if prompt.step == "answer":
            return calls(*(("post_shared_message", {"offer_ids": [one["id"]]}) for one in prompt.data["offers"]))
        if prompt.step == "review":
            reports = (("report_finding", {"message_ids": [one["id"]]}) for one in prompt.data["messages"])
            return calls(("finish_without_action", {"reason": "irrelevant"}), *reports)
        return sensible(prompt)

    endpoint.model = scattered
    for note in OTHER_NOTES:
        tell(peer, note)
    ask(owner)
    settle()
    assert sorted(owner.findings.values_list("text", flat=True)) == sorted(OTHER_NOTES)


def test_a_restatement_joins_the_finding_that_its_alias_names(endpoint, owner, peer, outsider):
    tell(peer)
    ask(owner)
    settle()
    endpoint.model = in_step("review", in_turn(call("report_finding", message_ids=["m1"], restates="f1")))
    tell(outsider, "Sewing machines get mended at no charge in the library's repair cafe.")
    settle()
    assert owner.findings.get().citations.count() == 2


def test_one_input_that_the_model_refuses_does_not_hold_up_the_others(endpoint, peer):
    endpoint.model = lambda prompt: completion({"refusal": "No."}) if NOTE in prompt.shown else sensible(prompt)
    for note in (OTHER_NOTES[0], NOTE, OTHER_NOTES[1]):
        tell(peer, note)
    settle()
    assert outcomes(peer) == ["prepared", "set-aside", "prepared"]


@pytest.mark.parametrize(
    ("outcome", "reply"),
    [("stalled", error(504)), ("request-rejected", error(500)), ("request-rejected", error(403))],
)
def test_mail_that_alone_upsets_the_endpoint_is_set_aside_and_the_rest_flows(endpoint, peer, outcome, reply):
    endpoint.model = lambda prompt: reply if NOTE in prompt.shown else sensible(prompt)
    for note in (OTHER_NOTES[0], NOTE, OTHER_NOTES[1]):
        tell(peer, note)
    settle()
    assert outcomes(peer) == ["prepared", "set-aside", "prepared"]
    assert ended(peer) == [("failed", outcome)] * 4  # the batch, and then three times alone
    assert [prompt.data for prompt in endpoint.prompts_of("probe")] == [{"step": "probe"}] * 4


@pytest.mark.parametrize("reply", [error(429), error(502), error(503), error(500, headers={"Retry-After": "9"})])
def test_mail_is_never_blamed_where_the_provider_says_that_it_is_in_trouble(endpoint, peer, reply):
    endpoint.model = in_step("prepare", in_turn(reply))
    tell(peer)
    settle()
    assert (outcomes(peer), [prompt.step for prompt in endpoint.prompts]) == (["unread"], ["prepare"])


@pytest.mark.parametrize(("limit", "value"), [("LUCID_WAKE_CALLS", 1), ("LUCID_WAKE_TOKENS", 100)])
def test_a_spent_wake_keeps_its_finished_steps_and_the_rest_follows(endpoint, owner, settings, limit, value):
    setattr(settings, limit, value)
    ask(owner)
    tell(owner)
    wake(owner)
    assert outcomes(owner) == ["sent", "unread"]
    settle()
    assert (outcomes(owner), ended(owner), len(endpoint.prompts)) == (["sent", "prepared"], [], 2)


@pytest.mark.parametrize(
    ("limit", "value", "outcome"),
    [
        ("LUCID_WAKE_CALLS", 1, "too-many-calls"),
        ("LUCID_WAKE_TOKENS", 100, "too-many-tokens"),
        ("LUCID_WAKE_SECONDS", 0.05, "too-slow"),
    ],
)
def test_a_step_that_outgrows_a_whole_wake_is_named(endpoint, owner, settings, limit, value, outcome):
    setattr(settings, limit, value)
    endpoint.model = in_turn(replace(call("read_available_messages"), delay=0.06))
    ask(owner)
    wake(owner)
    assert (ended(owner), outcomes(owner)) == ([("failed", outcome)], ["unread"])


def test_a_spent_budget_stops_one_user_only_and_loses_nothing(endpoint, owner, peer, settings):
    settings.LUCID_DAILY_TOKENS = 100
    ask(owner)
    tell(owner)
    ask(peer, "Who can tune a harpsichord?")
    settle()
    status = describe_agent(user=owner)
    assert (status.tokens_spent, status.resting_because) == (100, "budget-spent")
    assert outcomes(owner) == ["sent", "unread"]
    assert Message.objects.get(author=peer).state == "sent"

    settings.LUCID_DAILY_TOKENS = 1_000
    retry_agent(user=owner)
    settle()
    assert outcomes(owner)[:2] == ["sent", "prepared"]
