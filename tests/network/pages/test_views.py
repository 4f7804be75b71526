import pytest
import time_machine
from django.utils import timezone

from lucid.pages.welcome import record_consent
from tests.cast import NOTE, tell


@pytest.fixture(autouse=True)
def _signed_in(client, owner):
    record_consent(user=owner)
    client.force_login(owner)


def test_a_refusal_shows_the_forms_page_with_its_status_and_what_was_typed(client, owner, settings):
    settings.LUCID_MAX_INPUT = 10

    response = client.post("/tell/new/", {"page": "/tell/", "text": "Far <too> long", "sharing": "ask"})

    assert response.status_code == 413
    assert response.text.count("This is 14 characters long; the limit is 10.") == 1
    assert "Far &lt;too&gt; long</textarea>" in response.text
    assert 'value="ask" checked' in response.text
    assert not owner.inputs.exists()


def test_a_refusal_whose_form_is_gone_is_still_shown(client):
    response = client.post("/tell/new/", {"page": "/more/", "text": " "})

    assert response.status_code == 400
    assert "This must not be blank." in response.text


@pytest.mark.parametrize(
    "page", ["https://example.org/tell/", "//example.org/tell/", "/api/v1/export/", "http://[", ""]
)
def test_a_form_leads_back_only_to_a_page_of_the_workspace(client, page):
    assert client.post("/tell/new/", {"page": page, "text": NOTE}).url == "/"


def test_a_form_sent_twice_counts_once_and_with_other_words_counts_again(client, owner):
    for text in ("One", "One", "Two"):
        assert client.post("/tell/new/", {"page": "/tell/", "key": "k", "text": text}).url == "/tell/"

    assert sorted(owner.inputs.values_list("text", flat=True)) == ["One", "Two"]


def test_polling_is_empty_and_cheap_until_something_changes(client, owner, django_assert_num_queries):
    with time_machine.travel(timezone.now(), tick=False) as clock:
        seen = {"Lucid-Seen": client.get("/tell/").wsgi_request.pulse}
        with django_assert_num_queries(3):  # The session, the user and the mailbox.
            assert client.get("/tell/", headers=seen).status_code == 204

        tell(owner)
        changed = client.get("/tell/", headers=seen)
        assert NOTE in changed.text

        clock.shift(30)
        assert client.get("/tell/", headers={"Lucid-Seen": changed.wsgi_request.pulse}).status_code == 200


def test_a_poll_leaves_a_message_for_the_page_that_shows_it(client):
    client.post("/tell/new/", {"text": NOTE})

    assert "Thank you" not in client.get("/", headers={"Lucid-Seen": "stale"}).text
    assert "Thank you" in client.get("/").text


def test_dates_are_in_the_users_time_zone(client, owner):
    owner.time_zone = "Asia/Tokyo"
    owner.save()
    told = tell(owner)
    owner.inputs.update(created_at="2020-03-01T23:30Z")

    assert "Monday 2 March 2020, 08:30 JST" in client.get(f"/tell/{told.pk}/").text
