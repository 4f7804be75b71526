"""What keeps a weak model to the protocol: limits that fit the step, closed schemas, and insisting on a call."""

import pytest

from agents.brains.hosted import HostedBrain
from agents.brains.materials import Prepare
from discovery.notes import give_guidance
from network.models import Message
from tests.cast import NOTE, OTHER_NOTES, ask, settle, tell, wake
from tests.endpoint import call, calls, completion, in_step, in_turn, offer, say, written

CLOCKS = "Who mends clocks?"


def limits(endpoint, *passages):
    HostedBrain(tokens_left=10_000).prepare(Prepare(passages))
    return [prompt.body["max_tokens"] for prompt in endpoint.prompts]


def test_the_output_limit_follows_the_length_and_the_script_of_the_material(endpoint):
    assert limits(endpoint, "rye", "r" * 900, "麦" * 900) == [229, 429, 1029]


def test_a_model_that_shows_reasoning_gets_room_for_it_from_then_on(endpoint):
    endpoint.model = in_turn(completion({"reasoning_content": "Hm."}, finish="length"), offer("rye"))
    assert limits(endpoint, "rye", "rye") == [229, 229 + 2 * 2048, 229 + 2048]


@pytest.mark.parametrize("miss", [say("Happy to help!"), say("Clocks, and clocks, and", finish="length")])
def test_after_prose_the_calls_are_asked_for_as_a_response_format(endpoint, owner, miss):
    endpoint.model = in_turn(miss, written("post_shared_message", text=CLOCKS))
    ask(owner)
    wake(owner)
    assert Message.objects.get().text == CLOCKS
    first, second = endpoint.prompts
    listed = second.body["response_format"]["json_schema"]["schema"]["properties"]["calls"]
    shapes = {one["properties"]["name"]["enum"][0]: one["properties"]["arguments"] for one in listed["items"]["anyOf"]}
    assert (first.body["parallel_tool_calls"], second.tools, listed["maxItems"]) == (False, [], 1)
    assert {name: shape["properties"] for name, shape in shapes.items()} == {
        name: first.arguments(name) for name in ("post_shared_message", "finish_without_action")
    }


def test_a_written_call_cannot_use_a_tool_that_the_step_lacks(endpoint, owner):
    endpoint.model = in_turn(say("Hello"), written("update_working_note", text=CLOCKS))
    ask(owner)
    wake(owner)
    assert owner.wakes.get().outcome == "unknown-tool"


def test_a_model_cannot_drop_its_own_users_interest_as_irrelevant(endpoint, owner):
    endpoint.model = in_turn(
        call("finish_without_action", reason="irrelevant"), call("post_shared_message", text=CLOCKS)
    )
    ask(owner)
    wake(owner)
    assert Message.objects.get().text == CLOCKS


def test_a_text_that_the_server_cut_at_its_bound_is_not_sent(endpoint, owner):
    def rambles_once(prompt):
        bound = prompt.arguments("post_shared_message")["text"]["maxLength"]
        return call("post_shared_message", text=CLOCKS if prompt.turn else ("clocks " * 200)[: bound - 1] + " ")

    endpoint.model = rambles_once
    ask(owner)
    wake(owner)
    assert Message.objects.get().text == CLOCKS


def test_a_long_note_has_no_bound_as_llama_cpp_would_drop_its_grammar(endpoint, owner):
    interest = ask(owner, CLOCKS)
    for guidance in ("Nearby.", "Not far from here. " * 100):
        give_guidance(interest=interest, text=guidance)
        settle()
    texts = [prompt.arguments("update_working_note")["text"] for prompt in endpoint.prompts_of("reflect")]
    assert [text.get("maxLength") for text in texts] == [324, None]


def test_only_the_ids_that_fit_now_are_on_offer(endpoint, owner, peer):
    reports = call("report_finding", message_ids=["m1"]), call("report_finding", message_ids=["m2"], restates="none")
    endpoint.model = in_step("review", in_turn(*reports))
    for note in (NOTE, OTHER_NOTES[0]):
        tell(peer, note)
    settle()
    ask(owner)
    settle()
    offers = endpoint.prompts_of("answer")[0].arguments("post_shared_message")["offer_ids"]
    first, second = (prompt.arguments("report_finding") for prompt in endpoint.prompts_of("review"))
    assert (offers["items"]["enum"], offers["maxItems"]) == (["o1", "o2"], 2)
    assert (first["message_ids"]["items"]["enum"], "restates" in first) == (["m1", "m2"], False)
    assert (second["message_ids"]["items"]["enum"], second["restates"]["enum"]) == (["m2"], ["none", "f1"])
    assert owner.findings.count() == 2


def test_calls_that_share_an_id_are_all_run(endpoint, owner, peer):
    reply = calls(*(("report_finding", {"message_ids": [alias]}) for alias in ("m1", "m2")))
    for one in reply.body["choices"][0]["message"]["tool_calls"]:
        one["id"] = "call_0"
    endpoint.model = in_step("review", in_turn(reply))
    for note in (NOTE, OTHER_NOTES[0]):
        tell(peer, note)
    settle()
    ask(owner)
    settle()
    assert (owner.findings.count(), len(endpoint.prompts_of("review"))) == (2, 1)
