import pytest

from discovery.pages.asking import asked
from lucid.pages.welcome import record_consent
from tests.cast import INTEREST, Eager, ask, settle

PRIVATE = "I need my sewing machine repaired.\nMail me at olive@example.org."


class Paraphrasing(Eager):
    def ask(self, material, tools):
        tools.post_shared_message(text="Words that nobody previewed.")


@pytest.fixture(autouse=True)
def _signed_in(client, owner):
    record_consent(user=owner)
    client.force_login(owner)


@pytest.mark.parametrize(("setting", "brain"), [("local", None), ("openai", Paraphrasing)])
def test_what_was_previewed_is_what_leaves(client, owner, settings, setting, brain):
    settings.LUCID_BRAIN = setting
    preview = client.post("/ask/", {"text": PRIVATE})
    shown = preview.context["leaving"].text
    assert "olive@example.org" in preview.text.partition("<del")[2].partition("</del>")[0]
    assert "olive@" not in shown
    assert not owner.interests.exists()

    client.post("/ask/save/", {"text": PRIVATE.replace("\n", "\r\n"), "wording": shown.replace("\n", "\r\n")})
    settle(brain)

    assert owner.requests.get().text == shown
    assert owner.interests.get().wording == ("" if setting == "local" else shown)


def test_ones_own_wording_leaves_as_written_and_is_offered_again_on_editing(client, owner):
    for _ in range(2):
        client.post("/ask/save/", {"key": "k", "text": PRIVATE, "wording": "Who mends sewing machines?"})
    settle()

    assert owner.requests.get().text == "Who mends sewing machines?"
    editing = client.post(f"/interests/{owner.interests.get().pk}/edit/", {"text": PRIVATE})
    assert "Who mends sewing machines?</textarea>" in editing.text
    afresh = client.post(f"/interests/{owner.interests.get().pk}/edit/", {"text": PRIVATE, "afresh": "yes"})
    assert "I need my sewing machine repaired.</textarea>" in afresh.text


def test_an_emptied_request_is_refused_rather_than_worded_unseen(client, owner):
    assert client.post("/ask/save/", {"text": PRIVATE, "wording": " "}).status_code == 400
    assert not owner.interests.exists()


def test_a_capability_hears_once_of_a_new_interest(client, owner):
    heard = []

    def listen(request, interest, **_):
        heard.append((request.POST["extra"], interest))

    asked.connect(listen)
    for _ in range(2):
        client.post("/ask/save/", {"key": "k", "text": INTEREST, "extra": "on"})
    asked.disconnect(listen)

    assert heard == [("on", owner.interests.get())]


def test_a_wording_that_was_never_meant_to_leave_is_not_kept(client, owner):
    client.post("/ask/save/", {"text": PRIVATE, "wording": "Unused", "sharing": "never"})

    assert owner.interests.get().wording == ""


def test_a_refused_interest_comes_back_in_its_preview(client, owner, settings):
    settings.LUCID_OPEN_INTERESTS = 1
    ask(owner)

    response = client.post("/ask/save/", {"page": "/", "text": "A ladder", "wording": "My own words", "sharing": "ask"})

    assert response.status_code == 429
    assert "The limit is 1 open interests." in response.text
    assert "My own words</textarea>" in response.text
    assert 'name="text" value="A ladder"' in response.text


def test_an_interest_can_be_edited_paused_closed_reopened_and_deleted(client, owner):
    address = f"/interests/{ask(owner).pk}/"

    assert INTEREST in client.get(f"{address}edit/").text
    assert client.post(f"{address}save/", {"text": "A ladder", "sharing": "ask"}).url == address
    assert list(owner.interests.values_list("text", "sharing")) == [("A ladder", "ask")]
    for to, state in (("pause", "paused"), ("close", "closed"), ("reopen", "open")):
        client.post(f"{address}steer/", {"to": to})
        assert owner.interests.get().state == state
    client.post(f"{address}delete/")
    assert client.get(address).status_code == 404
