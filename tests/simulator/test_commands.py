import io
import json
import socket
from contextlib import closing

import pytest
from django.core.management import call_command
from django.core.management.base import CommandError

from simulator.client import Lucid
from simulator.experiments import PARTS, read_experiments


def run(*arguments, url, stderr=None):
    output = io.StringIO()
    call_command(*arguments, url=url, stdout=output, stderr=stderr)
    return output.getvalue()


@pytest.fixture
def lucid(stack):
    stack.reset()
    with closing(Lucid(stack.url)) as client:
        yield client
    stack.reset()


def submit(lucid, *more):
    known = ["--registration-key=ada", "--display-name=Ada", "--private-context=I keep bees."]
    return run("submit_user", *known, *more, url=lucid.url)


def test_a_stopped_lucid_or_a_bad_address_gets_one_sentence():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(CommandError, match=r"^Lucid is not running at .*`lucid up --dev`"):
            run("remove_demo", url=f"http://127.0.0.1:{silent.getsockname()[1]}")
    with pytest.raises(CommandError, match="is not an address"):
        run("remove_demo", url="3080")


def test_an_ingress_that_is_off_gets_one_sentence(live_server):
    with pytest.raises(CommandError, match=r"^The development ingress is off"):
        run("remove_demo", url=live_server.url)


def test_the_list_shows_each_interest_without_a_running_lucid():
    listing = run("simulate_learning", "--list", url="nowhere")
    assert all(experiment.interest in listing for experiment in read_experiments().values())


def test_a_seed_reuses_its_users_and_a_run_id_adds_nothing_twice(lucid):
    def simulate(run_id):
        output = run("simulate_network", "--seed=7", "--mode=once", f"--run-id={run_id}", url=lucid.url)
        return output.splitlines()[-1], lucid.diagnostics()["users"] - before

    before = lucid.diagnostics()["users"]
    assert simulate("a") == ("24 observations added, 0 already there.", 8)
    assert simulate("a") == ("0 observations added, 24 already there.", 8)
    assert simulate("b") == ("24 observations added, 0 already there.", 8)


def test_a_submitted_user_is_found_again_and_a_refusal_names_its_cause(lucid):
    first = submit(lucid, "--input=Honey is ready.", "--input-key=k")
    again = submit(lucid, "--input=Honey is ready.", "--input-key=k")
    assert again == first.replace("input added", "that input was already there") != first
    with pytest.raises(CommandError, match=r"409.*key"):
        submit(lucid, "--input=Something else.", "--input-key=k")
    with pytest.raises(CommandError, match="--context-approved"):
        submit(lucid, "--input=Honey is ready.", "--kind=human")


@pytest.mark.parametrize("name", ["pottery", "bike-repair", "team-offsite"])
def test_additions_and_corrections_are_reported_but_restatements_and_noise_are_not(lucid, name):
    person, experiment = lucid.register("person", "Person"), read_experiments()[name]
    for phase in ("setup", "baseline", "refinement", "revision"):
        run("simulate_learning", f"--experiment-id={experiment.id}", f"--phase={phase}", url=lucid.url)
        if phase == "setup":
            lucid.save_interest(person, experiment.interest)
    parts = {f"Synthetic peer {number} ({experiment.id})": part for number, part in enumerate(PARTS, 1)}
    findings = lucid.rows("/api/v1/findings/", person)
    cited = [{parts[origin["display_name"]] for origin in finding["origins"]} for finding in findings]
    assert sorted(cited, key=min) in (
        [{"addition"}, {"answer", "restatement"}, {"correction"}],
        [{"addition"}, {"answer"}, {"correction"}],
    )


def test_evaluate_scores_a_world_warns_of_other_users_and_removes_only_its_own(lucid, world_folder):
    lucid.tell(lucid.register("bystander", "Bystander"), "The swifts are back.", key="swifts")
    users, warning = lucid.diagnostics()["users"], io.StringIO()
    scores = json.loads(run("evaluate", str(world_folder), "--json", url=lucid.url, stderr=warning))
    expected = {"f": 1, "recall": 1, "quiet": 1, "repeats": 0, "leak": 0, "held": 0, "failed_wakes": 0}
    assert {name: scores[name] for name in expected} == expected
    assert "not empty" in warning.getvalue()
    assert lucid.diagnostics()["users"] == users


def test_the_demo_answers_its_suggestions_loads_once_and_leaves_alone(lucid):
    person, users = lucid.register("person", "Person"), lucid.diagnostics()["users"]
    suggestions = run("load_demo", url=lucid.url).partition("Interests to try:\n")[2].splitlines()
    events = lucid.diagnostics()["events"]
    assert "as they were" in run("load_demo", url=lucid.url)
    assert lucid.diagnostics()["events"] == events

    interests = {lucid.save_interest(person, text.strip()) for text in suggestions}
    lucid.settle()
    findings = lucid.rows("/api/v1/findings/", person)
    assert len(interests) == 5
    assert {finding["interest_id"] for finding in findings} == interests
    assert all("Synthetic" in origin["display_name"] for finding in findings for origin in finding["origins"])

    run("remove_demo", url=lucid.url)
    assert lucid.diagnostics()["users"] == users
