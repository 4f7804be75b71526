import json
from uuid import uuid4

import pytest
from django.core.management import call_command
from django.test import Client

from network.models import Delivery, Event, Token
from tests.cast import INTEREST, NOTE, Eager, api, ask, settle, tell


def post(client, path, body=None):
    return client.post(f"/api/v1/{path}", json.dumps(body or {}), content_type="application/json")


@pytest.fixture
def text_routes(owner, peer):
    tell(peer)
    interest = ask(owner)
    settle(Eager)
    finding = owner.findings.get()
    return ["inputs/", "interests/", f"interests/{interest.pk}/guidance/", f"findings/{finding.pk}/feedback/"]


def test_bad_bodies_are_refused_with_their_cause_and_store_nothing(owner, text_routes):
    bodies = [
        ("{}", 400, "text"),
        ('{"text": ""}', 400, "blank"),
        ('{"text": " \\n\\u200b "}', 400, "blank"),
        (json.dumps({"text": "x" * 20_001}), 413, "the limit is"),
        (json.dumps({"text": "x" * 2_000_000}), 413, "1 MiB"),
        (json.dumps({"text": "x" * 3_000_000}), 413, "1 MiB"),
        ('{"text": 5}', 400, "must be text"),
        ('{"text": null}', 400, "must be text"),
        ('{"text": ["a"]}', 400, "must be text"),
        ('{"text": "a\\u0000b"}', 400, "Null"),
        ('{"text": "a\\ud800b"}', 400, "Surrogate"),
        ('{"text": "a", "key": 1}', 400, "key"),
        (json.dumps({"text": "a", "key": "k" * 201}), 413, "key"),
        ("text=hello", 400, "not valid JSON"),
        (b"\xff\xfe{", 400, "not valid JSON"),
        ('["text"]', 400, "JSON object"),
        ("[" * 100_000, 400, "nested"),
    ]
    client, before = api(owner), (Event.objects.count(), Delivery.objects.count())
    for path in text_routes:
        for body, status, cause in bodies:
            response = client.post(f"/api/v1/{path}", body, content_type="application/json")
            assert (response.status_code, cause in response.json()["detail"]) == (status, True), (path, response.json())
        assert client.post(f"/api/v1/{path}", "hello", content_type="text/plain").status_code == 415
    assert (Event.objects.count(), Delivery.objects.count()) == before


@pytest.mark.parametrize("extra", [{"sharing": "public"}, {"sharing": ["never"]}, {"sharng": "never"}])
def test_a_sharing_choice_that_is_not_understood_shares_nothing(owner, extra):
    response = post(api(owner), "inputs/", {"text": NOTE, **extra})
    assert (response.status_code, list(response.json()["errors"]), owner.inputs.count()) == (400, ["sharing"], 0)


def test_a_key_answers_201_then_200_and_409_for_other_words(owner):
    client = api(owner)
    for path in ("inputs/", "interests/"):
        first, again, other = (post(client, path, {"text": text, "key": path}) for text in (NOTE, NOTE, INTEREST))
        assert [first.status_code, again.status_code, other.status_code] == [201, 200, 409]
        assert first.json()["id"] == again.json()["id"]


def test_a_profile_changes_whole_or_not_at_all(owner):
    def patch(**body):
        return client.patch("/api/v1/me/", json.dumps(body), content_type="application/json")

    client = api(owner)
    assert patch(display_name="Oli", never_share=["Kestrel", 5]).status_code == 400
    assert patch(display_name="Oli", private_context="x" * 4001).status_code == 413
    assert client.get("/api/v1/me/").json()["display_name"] == "Olive"
    changed = patch(private_context="No car.", sharing="ask", never_share=["Kestrel", " Kestrel "]).json()
    assert (changed["private_context"], changed["never_share"]) == ("No car.", ["Kestrel"])
    assert post(client, "inputs/", {"text": NOTE}).json()["sharing"] == "ask"


def test_limits_name_themselves_and_count_per_user(owner, peer, settings):
    settings.LUCID_OPEN_INTERESTS, settings.LUCID_REQUESTS_PER_DAY = 1, 2
    client, interest = api(owner), ask(owner)
    assert "1 open interests" in post(client, "interests/", {"text": NOTE}).json()["detail"]
    assert [post(client, f"interests/{interest.pk}/check/").status_code for _ in range(2)] == [202, 429]
    settings.LUCID_WRITES_PER_MINUTE = 1
    assert 429 in [post(client, "inputs/", {"text": NOTE}).status_code for _ in range(3)]
    assert post(api(peer), "inputs/", {"text": NOTE}).status_code == 201


def test_lists_page_through_everything_once(owner):
    told = {str(tell(owner, f"Note {number}.", sharing="never").pk) for number in range(105)}
    client = api(owner)
    first = client.get("/api/v1/inputs/").json()
    second = client.get(first["next"]).json()
    assert sorted(row["id"] for row in first["results"] + second["results"]) == sorted(told)
    assert second["next"] is None
    assert [client.get(f"/api/v1/inputs/?cursor={cursor}").status_code for cursor in ("bz14", "cD14")] == [400, 400]


def test_tokens_are_stored_only_as_digests(owner):
    client = api(owner)
    secret = client.defaults["HTTP_AUTHORIZATION"].removeprefix("Bearer ")
    assert secret not in str(Token.objects.values().get())
    wrong = [Client(), Client(headers={"Authorization": f"Bearer {Token.objects.get().digest}"})]
    assert [one.get("/api/v1/me/").status_code for one in (client, *wrong)] == [200, 401, 401]


def test_someone_elses_a_missing_and_a_malformed_id_answer_alike(owner, outsider):
    client = api(outsider)
    answers = [client.get(f"/api/v1/interests/{pk}/") for pk in (ask(owner).pk, uuid4(), "x")]
    assert {(answer.status_code, answer.content) for answer in answers} == {(404, answers[0].content)}


def test_the_schema_is_valid_and_public(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    paths = Client().get("/api/v1/schema/?format=json").json()["paths"]
    assert "/api/v1/findings/{id}/feedback/" in paths
    assert not [path for path in paths if "/dev/" in path]
