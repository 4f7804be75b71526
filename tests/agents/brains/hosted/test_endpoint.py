import socket
import traceback
from dataclasses import replace
from datetime import UTC, datetime

import pytest
import time_machine

from agents.brains.hosted import HostedBrain, check_endpoint
from agents.brains.materials import Prepare
from agents.brains.protocol import BrainError, Outage
from tests.endpoint import Reply, call, calls, error, in_turn, offer, say, sensible, written

SECRET = "the spare key is under the heron"


def prepare(*passages, tokens_left=10_000):
    return HostedBrain(tokens_left=tokens_left).prepare(Prepare(passages or (SECRET,)))


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("17", 17),
        ("Tue, 03 Mar 2026 12:02:00 GMT", 120),
        ("Tue, 03 Mar 2026 11:00:00 GMT", 1),
        ("1e99", 3600),
        ("nan", None),
        ("soon", None),
    ],
)
@time_machine.travel(datetime(2026, 3, 3, 12, tzinfo=UTC), tick=False)
def test_retry_after_is_read_as_seconds_or_a_date(endpoint, header, seconds):
    endpoint.model = in_turn(error(429, headers={"Retry-After": header}))
    with pytest.raises(Outage) as raised:
        prepare()
    assert (raised.value.outcome, raised.value.retry_after, len(endpoint.prompts)) == ("rate-limited", seconds, 1)


@pytest.mark.parametrize("reply", [error(400, SECRET), error(500, SECRET), Reply({"choices": SECRET}), say(SECRET)])
def test_a_traceback_holds_no_private_text_even_if_the_server_quotes_it(endpoint, caplog, reply):
    caplog.set_level("DEBUG")
    endpoint.model = in_turn(reply)
    with pytest.raises(BrainError) as raised:
        prepare()
    assert SECRET in endpoint.prompts[0].shown
    assert SECRET not in "".join(traceback.format_exception(raised.value)) + caplog.text


def test_keep_alive_blanks_do_not_put_off_the_time_out(endpoint, settings):
    settings.LUCID_MODEL_TIMEOUT_SECONDS = 0.2
    endpoint.model = in_turn(replace(offer("late"), blanks=20))
    with pytest.raises(Outage, match="timed-out"):
        prepare()


def test_a_time_out_is_the_mails_failure_if_the_endpoint_answers_a_probe(endpoint, settings):
    def stalls_on_the_secret(prompt):
        settings.LUCID_MODEL_TIMEOUT_SECONDS = 60  # for the probe, however busy this machine is
        return replace(offer("late"), delay=2) if SECRET in prompt.shown else sensible(prompt)

    settings.LUCID_MODEL_TIMEOUT_SECONDS = 0.5
    endpoint.model = stalls_on_the_secret
    with pytest.raises(BrainError) as raised:
        prepare()
    assert (type(raised.value), raised.value.outcome) == (BrainError, "stalled")
    assert [(prompt.step, prompt.body["max_tokens"]) for prompt in endpoint.prompts[1:]] == [("probe", 16)]


def test_a_local_server_needs_no_key_and_is_reached_without_the_proxy(endpoint, monkeypatch):
    monkeypatch.setenv("http_proxy", endpoint.url)  # which would answer a proxied call with 404
    monkeypatch.setenv("no_proxy", "")
    assert prepare() == [SECRET]


def test_the_key_is_sent(endpoint, settings):
    settings.OPENAI_API_KEY = "sk-test"
    prepare()
    assert endpoint.prompts[0].headers["Authorization"] == "Bearer sk-test"


def test_a_parameter_that_the_server_does_not_support_is_dropped_for_good(endpoint):
    endpoint.model = in_turn(error(400, "Unsupported parameter: 'max_tokens'"), offer("fine"))
    assert prepare("fine", "fine") == ["fine", "fine"]
    limits = [[name for name in prompt.body if name.startswith("max_")] for prompt in endpoint.prompts]
    assert limits == [["max_tokens"], ["max_completion_tokens"], ["max_completion_tokens"]]


def test_tokens_are_counted_as_reported_or_else_estimated(endpoint):
    brain = HostedBrain(tokens_left=10_000)
    endpoint.model = in_turn(offer("short", tokens=321), offer("word", tokens=None))
    brain.prepare(Prepare(("short",)))
    assert brain.usage.tokens == 321
    brain.prepare(Prepare(("word " * 1000,)))
    assert brain.usage.model_calls == 2
    assert 1000 < brain.usage.tokens - 321 < 3000


@time_machine.travel(datetime(2026, 3, 3, 23, tzinfo=UTC), tick=False)
def test_a_spent_budget_rests_until_midnight_without_a_call(endpoint):
    with pytest.raises(Outage) as raised:
        prepare(tokens_left=0)
    assert (raised.value.outcome, raised.value.retry_after, endpoint.prompts) == ("budget-spent", 3600, [])


def test_each_passage_is_prepared_alone_even_beyond_a_wakes_calls(endpoint, settings):
    settings.LUCID_WAKE_CALLS = 2
    passages = ["alder", "birch", "cedar"]
    assert prepare(*passages) == passages
    assert [[word for word in passages if word in prompt.shown] for prompt in endpoint.prompts] == [
        ["alder"],
        ["birch"],
        ["cedar"],
    ]


@pytest.mark.parametrize(
    ("answer", "draft"),
    [('```json\n{"offer": "rye"}\n```', "rye"), ('<think>{}</think>{"offer": "rye"}', "rye"), ('{"offer": null}', "")],
)
def test_a_wrapped_offer_is_understood(endpoint, answer, draft):
    endpoint.model = in_turn(say(answer))
    assert prepare("rye") == [draft]


@pytest.mark.parametrize(
    "reply",
    [say("Sure!"), say(None), say("{}"), offer(["a", "b"]), offer("a\0b"), offer("\ud800"), offer("x" * 901)],
)
def test_a_malformed_offer_is_asked_for_again_and_then_named(endpoint, reply):
    endpoint.model = in_turn(reply, offer("rye"), reply)
    assert prepare("rye") == ["rye"]
    with pytest.raises(BrainError, match="malformed-answer"):
        prepare()


@pytest.mark.parametrize(
    ("draft", "is_kept"),
    [
        ("The mill sells rye flour for £4.50.", True),
        ("The mill on Weir Lane sells rye flour at £4.50 a bag.", True),
        ("The mill on Weir Lane sells rye flour for £3.50.", False),
        ("The mill on Weir Lane sells rye flour for £4.50, see https://x.example", False),
        ("I would be delighted to help with your baking project!", False),
        ("…", False),
    ],
)
def test_an_offer_may_not_put_words_in_its_authors_mouth(endpoint, draft, is_kept):
    endpoint.model = in_turn(offer(draft))
    passage = "My sister Ingrid says that the mill on Weir Lane sells rye flour for £4.50 a bag."
    if is_kept:
        assert prepare(passage) == [draft]
    else:
        with pytest.raises(BrainError, match="invented-words"):
            prepare(passage)


@pytest.mark.parametrize(
    "replies",
    [[call("update_working_note", text="ready")], [say("Ready!"), written("update_working_note", text="ready")]],
)
def test_the_checkup_passes_a_model_that_calls_tools(endpoint, replies):
    endpoint.model = in_turn(*replies)
    assert check_endpoint() is None


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (say("ready"), "did not call a tool"),
        (calls(("update_working_note", "{broken")), "did not call a tool"),
        (error(400, "gemma does not support tools"), "did not call a tool"),
        (error(401), "OPENAI_API_KEY"),
        (error(404, "model 'fake' not found"), "LUCID_MODEL"),
        (Reply(b"<html>"), "OPENAI_BASE_URL"),
    ],
)
def test_the_checkup_says_what_to_fix(endpoint, reply, advice):
    endpoint.model = in_turn(reply)
    assert advice in check_endpoint()


def test_the_checkup_notices_a_missing_model_a_wrong_path_and_a_stopped_server(endpoint, settings):
    settings.OPENAI_BASE_URL = endpoint.url.removesuffix("/v1")
    assert "/v1" in check_endpoint()
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{silent.getsockname()[1]}"
        settings.OPENAI_BASE_URL = f"http://user:password@{host}/v1"
        assert check_endpoint() == f"Nothing answers at {host}; start the model server, or correct OPENAI_BASE_URL."
    settings.LUCID_MODEL = ""
    assert "LUCID_MODEL is not set" in check_endpoint()
