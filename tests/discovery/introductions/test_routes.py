from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from discovery.findings import mark_finding
from discovery.introductions.access import own_introductions
from discovery.introductions.blocking import block_from_thread, unblock
from tests.cast import Eager, api, settle
from tests.discovery.introductions.talk import ANSWER, QUESTION, another_finding, browser, say, start, threads

JSON = "application/json"


def test_two_people_connect_through_the_api(owner, peer, finding):
    body = {"peer_id": str(peer.pk), "connect": True, "contact": "Desk 1", "key": "k"}
    sent = [api(owner).post(f"/api/v1/findings/{finding.pk}/introductions/", body, JSON) for _ in range(2)]
    assert [response.status_code for response in sent] == [201, 200]
    settle(Eager)
    (thread,) = api(peer).get("/api/v1/introductions/").json()["results"]
    address = f"/api/v1/introductions/{thread['id']}/"
    assert (thread["they_proposed"], thread["unseen"], api(peer).post(f"{address}seen/").json()["unseen"]) == (
        True,
        1,
        0,
    )
    agreed = api(peer).post(f"{address}turns/", {"connect": True}, JSON).json()
    assert (agreed["name"], agreed["turns"][-1]["text"]) == ("Olive", "Olive\nDesk 1")
    assert api(peer).post(f"{address}decline/").json()["state"] == "declined"
    block = api(owner).post(f"/api/v1/findings/{finding.pk}/block/", {"peer_id": str(peer.pk)}, JSON).json()
    assert [one["name"] for one in api(owner).get("/api/v1/blocks/").json()["results"]] == ["Pavel"]
    assert api(peer).delete(f"/api/v1/blocks/{block['id']}/").status_code == 404
    assert api(owner).delete(f"/api/v1/blocks/{block['id']}/").status_code == 204


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        ({}, 400, "text"),
        ({"text": "x" * 901}, 413, "text"),
        ({"text": QUESTION, "contact": "Desk 1"}, 400, "contact"),
        ({"connect": "yes"}, 400, "connect"),
        ({"text": QUESTION, "peer_id": "nobody"}, 400, "peer_id"),
    ],
)
def test_bad_input_names_its_field_and_starts_nothing(owner, peer, finding, body, status, field):
    response = api(owner).post(f"/api/v1/findings/{finding.pk}/introductions/", {"peer_id": str(peer.pk)} | body, JSON)
    assert (response.status_code, list(response.json()["errors"]), threads(owner)) == (status, [field], [])


def test_someone_elses_thread_answers_as_a_missing_one(outsider, finding):
    def answers(pk):
        address = f"/api/v1/introductions/{pk}/"
        posts = [api(outsider).post(f"{address}{move}/", {}, JSON) for move in ("turns", "seen", "decline", "block")]
        return [(one.status_code, one.content) for one in (api(outsider).get(address), *posts)]

    missing = answers(uuid4())
    assert answers(start(finding).pk) == missing
    assert {status for status, _ in missing} == {404}


def test_home_shows_a_turn_as_text_until_it_is_read(owner, peer, finding):
    thread = start(finding, "Do they take <b>overlockers</b> too?")
    client = browser(peer)
    assert "&lt;b&gt;overlockers" in client.get("/").text
    assert "&lt;b&gt;overlockers" in client.get(f"/conversations/{thread.pk}/").text
    assert "overlockers" not in client.get("/").text


def test_a_refused_question_stays_in_its_form(owner, peer, finding):
    page, text = f"/findings/{finding.pk}/", "long " * 200
    response = browser(owner).post(f"{page}peers/{peer.pk}/ask/", {"text": text, "page": page})
    assert (response.status_code, text in response.text, "the limit is 900" in response.text) == (413, True, True)


def test_pages_make_as_many_queries_with_more_threads_turns_and_blocks(owner, peer, finding):
    thread = start(finding)

    def count():
        say(peer, thread, ANSWER)
        say(owner, thread, QUESTION)
        entries = [block_from_thread(introduction=one, user=peer) for one in own_introductions(viewer=peer)]
        counts = []
        for user, address in pages:
            client = browser(user)
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address).status_code == 200
            counts.append(len(queries))
        for entry in entries:
            unblock(user=peer, entry_id=entry.pk)
        return counts

    pages = [(owner, "/"), (owner, f"/findings/{finding.pk}/"), (peer, "/conversations/"), (peer, "/settings/")]
    pages += [(peer, f"/conversations/{thread.pk}/"), (peer, "/api/v1/introductions/")]
    mark_finding(finding=finding, state="read")  # Or else the first visit would.
    another_finding(owner)  # Home skips a query when nothing is new.
    few = count()
    for number in range(4):
        say(peer, start(another_finding(owner, f"Who repairs a sewing machine from 197{number}?")), ANSWER)
        say(peer, thread, ANSWER)
        say(owner, thread, QUESTION)
    assert count() == few
