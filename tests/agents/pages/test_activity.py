import pytest

from agents.brains.protocol import BrainError, Outage
from agents.budgets import spend_tokens
from agents.pages.deeds import describe_deeds
from discovery.notes import give_feedback
from network.inputs import delete_input
from tests.cast import NOTE, Eager, ask, settle, tell, wake


def failing(error):
    class Failing(Eager):
        def prepare(self, material):
            raise error

    return Failing


@pytest.fixture(autouse=True)
def _signed_in(client, owner):
    client.force_login(owner)


def test_it_says_that_it_helped_but_not_whom_nor_what_they_thought(client, owner, peer):
    told = tell(owner)
    ask(peer)
    settle(Eager)
    deeds = describe_deeds(viewer=owner)
    assert [(deed.what, deed.about) for deed in deeds] == [
        ("Helped someone with what you knew", NOTE),
        ("Answered someone’s request", ""),
        ("Read what you told it", ""),
    ]

    give_feedback(finding=peer.findings.get(), verdict="not-useful", text="Rubbish")
    settle(Eager)

    assert describe_deeds(viewer=owner) == deeds
    assert "Pavel" not in client.get("/activity/").text
    delete_input(told=told)
    assert NOTE not in client.get("/activity/").text


def test_a_failure_is_shown_and_can_be_retried(client, owner):
    tell(owner)
    settle(failing(BrainError("refused")))
    assert "could not read something that you told it" in client.get("/activity/").text

    client.post("/agent/retry/")
    settle(Eager)

    assert "could not" not in client.get("/activity/").text
    assert owner.offers.count() == 1


def test_an_outage_is_explained(client, owner):
    tell(owner)
    wake(owner, failing(Outage("no-connection"))())

    assert "The language model cannot be reached." in client.get("/activity/").text


def test_the_token_budget_is_shown_with_a_hosted_brain_only(client, owner, settings):
    spend_tokens(user_id=owner.pk, tokens=1234)
    assert "tokens used" not in client.get("/activity/").text

    settings.LUCID_BRAIN = "openai"

    assert "1,234 of 300,000 tokens used" in client.get("/activity/").text
