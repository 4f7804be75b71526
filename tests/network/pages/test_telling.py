import pytest

from lucid.pages.welcome import record_consent
from network.models import Message
from network.projections.inputs import describe_inputs, list_inputs
from tests.cast import INTEREST, NOTE, Eager, ask, settle, tell

WITH_PHONE = "The repair cafe fixes sewing machines for free. Ring me on +44 7700 900123."


@pytest.fixture(autouse=True)
def _signed_in(client, owner):
    record_consent(user=owner)
    client.force_login(owner)


def state(told):
    return describe_inputs([told])[0].state


def test_an_input_without_an_offer_says_why(client, owner):
    question, private = tell(owner, "Where can I borrow a ladder?"), tell(owner, sharing="never")
    assert state(question) == "preparing"
    settle()

    assert (state(question), state(private)) == ("question", "private")
    assert client.get("/tell/").text.count("Make it an interest") == 1


def test_what_was_removed_is_marked_and_can_be_put_back(client, owner):
    told = tell(owner, WITH_PHONE)
    settle(Eager)
    offer = told.offers.get()
    assert "900123" not in offer.text
    assert "900123" in client.get("/tell/").text.partition("<del")[2].partition("</del>")[0]

    client.post(f"/offers/{offer.pk}/reword/", {"restore": "yes"})

    assert told.offers.get(withdrawn=False).text == WITH_PHONE


def test_a_withdrawn_offer_can_be_made_again(client, owner):
    told = tell(owner, sharing="ask")
    settle(Eager)

    client.post(f"/offers/{told.offers.get().pk}/withdraw/")
    assert state(told) == "withdrawn"
    client.post(f"/tell/{told.pk}/offer-again/")
    settle(Eager)

    told.refresh_from_db()
    assert (state(told), told.sharing) == ("offered", "ask")


def test_an_input_can_be_edited_and_deleted(client, owner):
    told = tell(owner)

    client.post(f"/tell/{told.pk}/edit/", {"text": "Other words", "sharing": "never"})
    assert list(owner.inputs.values_list("text", "sharing")) == [("Other words", "never")]
    client.post(f"/tell/{told.pk}/delete/")
    assert not owner.inputs.exists()


def test_inputs_are_searched_and_paged(owner):
    for number in range(45):
        tell(owner, f"Note {number} about {'Bees' if number % 2 else 'wasps'}", sharing="never")

    found = list_inputs(viewer=owner, search="bees NOTE", number="2")

    assert [told.text for told in found] == ["Note 3 about Bees", "Note 1 about Bees"]


@pytest.fixture
def held(owner, peer):
    tell(owner, sharing="ask")
    ask(peer)
    settle(Eager)
    return owner.messages.get()


def test_a_held_reply_stands_beside_its_nameless_request_and_can_be_declined(client, held):
    page = client.get("/outbox/").text
    assert INTEREST in page
    assert NOTE in page
    assert "Pavel" not in page

    client.post(f"/outbox/{held.pk}/decide/", {"decision": "decline", "text": NOTE})

    assert "Declined, never left" in client.get("/outbox/").text


def test_an_approved_reply_leaves_as_edited_and_can_be_withdrawn(client, held):
    for _ in range(2):
        assert client.post(f"/outbox/{held.pk}/decide/", {"decision": "approve", "text": "Try it."}).status_code == 302
    held.refresh_from_db()
    assert (held.state, held.text) == (Message.State.SENT, "Try it.")

    client.post(f"/outbox/{held.pk}/withdraw/")

    assert "Sent, then withdrawn" in client.get("/outbox/").text
