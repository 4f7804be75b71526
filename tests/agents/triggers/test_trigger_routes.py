import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.triggers.form import values_of
from lucid.pages.welcome import record_consent
from tests.agents.triggers.arrange import make, tick, webhook
from tests.cast import ask
from tests.plants import signed_in

ROUTE, JSON = "/api/v1/triggers/", "application/json"
RUN = {"type": "intent", "intent": "Write me a brief of this week's findings"}
WEEKLY = {"name": "Weekly", "cron": ["0 9 * * MON"], "run": RUN}


@pytest.fixture
def me(owner):
    record_consent(user=owner)
    return signed_in(owner)


def test_a_trigger_is_made_corrected_paused_and_deleted(me, owner):
    interest = ask(owner)
    first, again = (me.post(ROUTE, WEEKLY | {"key": "k"}, JSON) for _ in range(2))
    made = first.json()
    assert (first.status_code, again.status_code, again.json(), len(made["next_runs"])) == (201, 200, made, 3)
    assert made["understood"] == {"does": "brief", "interest_id": None, "by": "local"}
    assert me.post(ROUTE, WEEKLY | {"key": "k", "cron": ["0 8 * * *"]}, JSON).status_code == 409
    own, on = f"{ROUTE}{made['id']}/", {"type": "build", "condition": {"payload.action": "opened"}}

    changed = me.patch(own, {"on": on, "run": {"does": "check", "interest_id": str(interest.pk)}}, JSON).json()
    assert (changed["on"], changed["cron"], changed["run"], changed["next_runs"]) == (on, [], RUN, [])
    assert changed["understood"] == {"does": "check", "interest_id": str(interest.pk), "by": "user"}
    webhook(owner)(action="opened")
    tick()
    assert me.get(f"{own}runs/").json()["results"] == [me.get(ROUTE).json()["results"][0]["last_run"]]
    assert [me.post(f"{own}{verb}/").json()["state"] for verb in ("pause", "resume")] == ["paused", "active"]
    assert (me.delete(own).status_code, me.get(own).status_code) == (204, 404)


def test_bad_input_is_refused_with_its_field(me, owner, peer):
    cases = [
        ({"cron": ["0 9 31 2 *"]}, "cron"),
        ({"cron": "0 9 * * *"}, "cron"),
        ({"cron": []}, "cron"),
        ({"cron": [5]}, "cron"),
        ({"on": "build"}, "cron"),
        ({"cron": None, "on": {"type": "build", "where": {}}}, "on"),
        ({"cron": None, "on": ["build"]}, "on"),
        ({"cron": None, "on": {"type": "build", "condition": {"action": 1}}}, "condition"),
        ({"cron": None, "on": "build", "condition": {"action": 1}}, "condition"),
        ({"cron": None, "on": "build", "where": {"payload.action": 1}}, "body"),
        ({"cron": None, "at": "2001-01-01T09:00"}, "at"),
        ({"cron": None, "at": "9999-12-31T23:59-12:00"}, "at"),
        ({"name": " "}, "name"),
        ({"run": "notify me"}, "run"),
        ({"run": {"type": "shell"}}, "run"),
        ({"run": {"type": "intent"}}, "intent"),
        ({"run": {"type": "script", "path": "missing"}}, "path"),
        ({"run": RUN | {"does": "dance"}}, "does"),
        ({"run": RUN | {"interest_id": str(ask(peer).pk)}}, "interest_id"),
    ]
    answers = [me.post(ROUTE, WEEKLY | change, JSON) for change, _ in cases]
    assert [(one.status_code, *one.json().get("errors", ())) for one in answers] == [(400, name) for _, name in cases]
    assert not owner.triggers.exists()


@pytest.mark.parametrize(
    ("sent", "cron"),
    [
        ({"starts": "weekly", "weekday": "1", "time": "09:00"}, ["0 9 * * 1"]),
        ({"starts": "weekdays", "time": "17:30"}, ["30 17 * * 1-5"]),
        ({"starts": "monthly", "day": "L", "time": "08:05"}, ["5 8 L * *"]),
        ({"starts": "hourly"}, ["0 * * * *"]),
        ({"starts": "cron", "cron": "0 9 * * 1\n0 0 18 * * 5"}, ["0 9 * * 1", "0 0 18 * * 5"]),
        ({"starts": "once", "at": "2060-05-17T09:00"}, []),
        ({"starts": "event", "on": "finding-reported", "condition": "summary contains free"}, []),
    ],
)
def test_the_form_needs_no_cron_and_shows_what_was_chosen(me, owner, sent, cron):
    page = me.post("/triggers/new/", {"name": "<b>Mine", "intent": "Notify me <b>", **sent}, follow=True).text
    trigger = owner.triggers.get()
    assert ("Notify you" in page, "<b>" in page, trigger.cron) == (True, False, cron)
    assert values_of(trigger).items() >= sent.items()


def test_an_intent_that_was_not_understood_says_so_until_it_is_corrected(me, owner):
    trigger = make(owner, "Order me a pizza", cron="0 9 * * 1")
    own = f"/triggers/{trigger.pk}/"
    assert "did not understand" in me.get(own).text
    page = me.post(f"{own}change/", values_of(trigger) | {"does": "notify", "page": own}, follow=True).text
    assert ("did not understand" in page, "You chose this yourself" in page) == (False, True)


def test_the_list_makes_as_many_queries_for_five_triggers_as_for_one(me, owner):
    ask(owner)
    ring, counts = webhook(owner), []
    for more in (1, 4):
        for _ in range(more):
            make(owner, "Ask around again", on="build")
        ring()
        tick()
        me.get("/triggers/")
        with CaptureQueriesContext(connection) as captured:
            assert "Last run" in me.get("/triggers/").text
        counts.append(len(captured))
    assert counts[0] == counts[1]
