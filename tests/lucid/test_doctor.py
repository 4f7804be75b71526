import io

import pytest
from django.core.management import CommandError, call_command

from lucid.heartbeats import leave_heartbeat
from network.models import Offer
from tests.cast import Eager, settle, tell


def test_a_running_lucid_is_well(stack):
    assert {line.split()[0] for line in stack.manage("doctor").splitlines()} == {"ok"}


def test_a_stopped_lucid_is_reported_and_not_started(new_stack):
    stopped = new_stack()
    result = stopped.run("doctor")

    assert (result.returncode, "Lucid is not running" in result.stdout) == (1, True)
    assert not (stopped.home / "postgres").exists()


def test_each_trouble_comes_with_its_remedy(owner, settings, monkeypatch):
    tell(owner)
    settle(Eager)
    Offer.objects.update(encoder="another")
    leave_heartbeat("worker")
    settings.LUCID_BRAIN, settings.LUCID_MODEL = "openai", ""
    for name in ("LUCID_DATABASE_URL", "LUCID_REDIS_URL"):
        monkeypatch.setenv(name, "the operator's own")

    with pytest.raises(CommandError, match="3 to fix"):
        call_command("doctor", stdout=(output := io.StringIO()))

    troubles = [line for line in output.getvalue().splitlines() if line.startswith("FIX")]
    for line, remedy in zip(troubles, ("lucid beat", "lucid reembed", "LUCID_MODEL"), strict=True):
        assert remedy in line
