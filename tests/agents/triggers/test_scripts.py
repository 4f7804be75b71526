import json
import sys

import psutil
import pytest
from django.db import connection

from agents.brains.protocol import Outage
from agents.failures import interrupt_wake
from agents.triggers import step
from agents.triggers.firing import fire_due
from agents.triggers.scripts import MAX_OUTPUT, installed_scripts
from network.models import Mailbox
from network.refusals import Invalid
from tests.agents.triggers.arrange import history, make, tick, webhook
from tests.cast import stage
from tests.stack import eventually, survivors


@pytest.fixture
def install(settings, tmp_path):
    settings.LUCID_SCRIPTS_DIR = tmp_path / "scripts"
    settings.LUCID_SCRIPTS_DIR.mkdir()

    def write(body, name="job", interpreter="/bin/sh"):
        path = settings.LUCID_SCRIPTS_DIR / name
        path.write_text(f"#!{interpreter}\n{body}\n")
        path.chmod(0o755)
        return name

    return write


def run_once(owner, script, **payload):
    ring, trigger = webhook(owner), make(owner, script=script, on="build")
    ring(**payload)
    tick()
    return trigger.runs.get()


def test_a_script_gets_exactly_four_variables_and_the_event_stays_data(owner, install):
    # psutil reads the environment that the process began with, before Python added to it.
    body = "import json, psutil; print(json.dumps(psutil.Process().environ()))"
    run = run_once(owner, install(body, interpreter=sys.executable), text="$(echo no); `echo no`")
    given = json.loads(run.output)
    assert json.loads(given.pop("TRIGGER_EVENT_PAYLOAD"))["payload"] == {"text": "$(echo no); `echo no`"}
    assert given == {
        "TRIGGER_EVENT_TYPE": "build",
        "TRIGGER_EVENT_ID": str(run.source_id),
        "TRIGGER_EVENT_THREAD_ID": str(owner.inputs.get().pk),
    }


def test_a_payload_too_large_for_a_variable_is_whole_on_standard_input(owner, install):
    run = run_once(owner, install('echo "$TRIGGER_EVENT_PAYLOAD"; wc -c'), title="Big", blob="x" * 300_000)
    variable, size = run.output.splitlines()
    assert json.loads(variable) == {"type": "build", "summary": "Big", "truncated": True}
    assert int(size) > 300_000


def test_the_time_limit_kills_the_whole_group_and_output_is_bounded(owner, install, settings):
    settings.LUCID_SCRIPT_SECONDS = 1
    run = run_once(owner, install("sleep 60 & echo $!; yes"))
    assert (run.outcome, run.detail) == ("failed", "The script was stopped after 1 seconds.")
    assert len(run.output) == MAX_OUTPUT + 1
    child = int(run.output.split()[0])
    eventually(lambda: not survivors(one for one in psutil.process_iter() if one.pid == child), seconds=10)


@pytest.mark.parametrize(
    ("body", "interpreter", "detail"),
    [(r"printf 'a\0\377' >&2; exit 3", "/bin/sh", "status 3"), ("", "/no/such/program", "could not be started")],
)
def test_a_failure_is_recorded_and_not_retried(owner, install, body, interpreter, detail):
    run = run_once(owner, install(body, interpreter=interpreter))
    assert (run.outcome, detail in run.detail) == ("failed", True)


def test_only_an_executable_in_the_folder_is_a_script(owner, install, settings, tmp_path):
    folder = settings.LUCID_SCRIPTS_DIR
    install("", "../outside")
    (folder / "link").symlink_to(tmp_path / "outside")
    (folder / "plain").write_text("")
    assert installed_scripts() == []
    for path in ("../outside", str(tmp_path / "outside"), "link", "plain", ".", install("") + " argument"):
        with pytest.raises(Invalid, match="No such script"):
            make(owner, script=path, on="build")


def test_a_script_runs_in_no_transaction_and_not_again_when_its_wake_is_retried(owner, install, tmp_path, monkeypatch):
    depths, around_the_test, really = [], len(connection.atomic_blocks), step.run_script
    monkeypatch.setattr(
        step, "run_script", lambda **given: depths.append(len(connection.atomic_blocks)) or really(**given)
    )
    ring, trigger = webhook(owner), make(owner, script=install(f"echo ran >> {tmp_path}/log"), on="build")
    ring(number=1)
    ring(number=2)
    fire_due()
    interrupt_wake(claim=stage(owner)["claim"], outage=Outage("database-unavailable", retry_after=1))
    assert history(trigger) == ["done", "waiting"]
    tick()
    assert (history(trigger), (tmp_path / "log").read_text()) == (["done"] * 2, "ran\n" * 2)
    assert (depths, Mailbox.objects.get(pk=owner.pk).due_at) == ([around_the_test] * 2, None)
