import json

import pytest
from django.test import Client

from network.models import Event, User
from tests.cast import NOTE, OTHER_NOTES, Eager, ask, settle, tell

ADA = {"registration_key": "ada", "display_name": "Ada"}


@pytest.fixture
def dev(db, settings):
    settings.LUCID_DEV = True
    client = Client(headers={"Host": "127.0.0.1:3080"})

    def call(path, body=None, **extra):
        if body is None:
            return client.get(f"/api/dev/{path}", **extra)
        return client.post(f"/api/dev/{path}", json.dumps(body), content_type="application/json", **extra)

    return call


def test_it_is_off_unless_asked_for(dev, settings):
    settings.LUCID_DEV = False
    assert (dev("users/", ADA).status_code, User.objects.count()) == (404, 0)


@pytest.mark.parametrize(
    "caller",
    [
        {"REMOTE_ADDR": "192.0.2.7"},
        {"HTTP_X_FORWARDED_FOR": "127.0.0.1"},
        {"HTTP_FORWARDED": "for=192.0.2.7"},
        {"HTTP_HOST": "lucid.example.org"},
        {"HTTP_ORIGIN": "https://example.org"},
        {"HTTP_ORIGIN": "http://127.0.0.1:8000"},
        {"HTTP_SEC_FETCH_SITE": "cross-site"},
    ],
)
def test_it_serves_only_a_direct_loopback_caller(dev, settings, caller):
    settings.ALLOWED_HOSTS = ["*"]
    assert (dev("users/", ADA, **caller).status_code, User.objects.count()) == (403, 0)


def test_a_repeated_registration_gives_the_same_user_and_a_working_token(dev):
    first, again, other = dev("users/", ADA), dev("users/", ADA), dev("users/", ADA | {"display_name": "Eve"})
    assert [first.status_code, again.status_code, other.status_code] == [201, 200, 409]
    for answer in (first.json(), again.json()):
        me = Client().get("/api/v1/me/", headers={"Authorization": f"Bearer {answer['token']}"})
        assert me.json()["id"] == first.json()["id"]


def test_r20_a_humans_context_needs_their_consent(dev):
    human = ADA | {"kind": "human", "private_context": "No car."}
    assert list(dev("users/", human).json()["errors"]) == ["context_approved"]
    assert dev("users/", human | {"context_approved": "yes"}).status_code == 400
    assert not User.objects.exists()
    assert dev("users/", human | {"context_approved": True}).status_code == 201


def test_it_neither_acts_on_nor_shows_users_that_it_did_not_register(dev, owner):
    ada = dev("users/", ADA).json()["id"]
    dev(f"users/{ada}/inputs/", {"text": NOTE, "key": "one"})
    ask(owner)
    settle(Eager)
    assert [(row["author_id"], row["role"], row["text"]) for row in dev("messages/").json()["results"]] == [
        (ada, "reply", NOTE)
    ]
    for action in ("inputs", "disable", "enable", "retire"):
        assert dev(f"users/{owner.pk}/{action}/", {"text": NOTE, "key": "one"}).status_code == 404


def test_a_disabled_user_cannot_be_told_anything_and_a_retired_one_cannot_come_back(dev):
    ada = dev("users/", ADA).json()["id"]
    steps = ["disable", "inputs", "enable", "inputs", "retire", "retire", "enable"]
    statuses = [dev(f"users/{ada}/{step}/", {"text": NOTE, "key": "one"}).status_code for step in steps]
    assert statuses == [200, 409, 200, 201, 200, 200, 409]


def test_reset_removes_its_users_and_their_findings_and_keeps_everyone_elses(dev, owner, peer):
    ada = User.objects.get(pk=dev("users/", ADA).json()["id"])
    kept = dev("users/", {"registration_key": "kept", "display_name": "Kit"}).json()["id"]
    tell(ada)
    ask(ada)
    tell(peer, OTHER_NOTES[0])
    ask(owner)
    settle(Eager)
    assert (owner.findings.count(), dev("diagnostics/").json()["users"]) == (2, 4)
    assert dev("reset/", {"prefix": "ad"}).json() == {"removed": 1}
    assert User.objects.filter(from_ingress=True).get().pk.hex == kept.replace("-", "")
    assert owner.findings.get().text == OTHER_NOTES[0]
    assert not Event.objects.filter(text=NOTE).exists()
    dev("reset/", {})
    assert set(User.objects.all()) == {owner, peer}


def test_diagnostics_are_idle_only_when_the_work_is_done(dev, owner):
    ask(owner)
    assert dev("diagnostics/").json()["idle"] is False
    settle(Eager)
    assert dev("diagnostics/").json() == {
        "idle": True,
        "users": 1,
        "events": 3,
        "wakes": 1,
        "failed_wakes": 0,
        "model_calls": 0,
    }
