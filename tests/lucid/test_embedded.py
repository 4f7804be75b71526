import json
import sys

import pytest
import redis
from django.conf import settings
from django.core.cache import cache
from django.db import connection

from lucid.celery import app
from lucid.embedded import Refusal
from lucid.embedded.home import Home
from lucid.embedded.servers import run_servers
from lucid.embedded.supervisor import Child, Supervisor
from tests.stack import eventually, survivors


@pytest.mark.django_db
def test_the_database_has_pgvector_and_knows_unicode():
    with connection.cursor() as cursor:
        cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
        cursor.execute("SELECT '[0,3]'::halfvec <-> '[4,0]', lower('É'), current_setting('listen_addresses')")
        assert cursor.fetchone() == (5, "é", "")


def test_tasks_and_the_cache_reach_the_broker(servers):
    app.send_task("anything")
    cache.set("seen", 1)

    broker = redis.Redis.from_url(settings.LUCID_REDIS_URL)
    assert broker.llen("live") == 1
    assert broker.exists(cache.make_key("seen"))


def sleeper(code="", name="sleeper"):
    return Child(name, [sys.executable, "-c", f"import os, signal, time\n{code}\ntime.sleep(600)"])


def test_a_dead_child_is_restarted_without_its_old_children(tmp_path):
    child = sleeper("os.fork()")
    with Supervisor(tmp_path / "record") as supervisor:
        supervisor.start(child)
        first = child.process
        [grandchild] = eventually(first.children)
        first.kill()

        eventually(lambda: supervisor.restart_dead() or child.process is not first)

        assert survivors([first, grandchild, child.process]) == [child.process]
    assert survivors([child.process]) == []


def test_a_child_that_ignores_the_stop_is_killed(tmp_path, monkeypatch):
    monkeypatch.setattr("lucid.embedded.supervisor.STOP_SECONDS", 0.2)
    child = sleeper("signal.signal(signal.SIGTERM, signal.SIG_IGN)\nif not os.fork(): os.setsid()")
    with Supervisor(tmp_path / "record") as supervisor:
        supervisor.start(child)
        family = [child.process, *eventually(child.process.children)]

    eventually(lambda: not survivors(family), seconds=5)


def test_a_death_while_starting_is_reported(tmp_path):
    with Supervisor(tmp_path / "record") as supervisor:
        supervisor.start(sleeper("os._exit(3)", name="web"))
        with pytest.raises(Refusal, match="The web process stopped while starting"):
            supervisor.wait_until(lambda: False, what="It", seconds=60)


def test_the_next_run_stops_orphans_but_not_a_process_that_reused_an_id(tmp_path):
    record = tmp_path / "record"
    orphan, bystander = sleeper(), sleeper()
    with Supervisor(record) as earlier:
        earlier.start(orphan)
        earlier.start(bystander)
        entries = json.loads(record.read_text())
        entries[1]["created"] -= 3600
        record.write_text(json.dumps(entries))

        with Supervisor(record):
            assert survivors([orphan.process, bystander.process]) == [bystander.process]


def test_a_socket_folder_that_leads_elsewhere_is_refused(tmp_path):
    home = Home(tmp_path / "a home")
    home.create()
    home.sockets.symlink_to(tmp_path)
    try:
        with pytest.raises(Refusal, match="remove it, or set LUCID_HOME"), run_servers(home):
            pass
    finally:
        home.sockets.unlink()
    assert list(tmp_path.iterdir()) == [home.path]


def test_data_of_another_postgresql_is_refused(tmp_path):
    home = Home(tmp_path)
    home.database.mkdir()
    (home.database / "PG_VERSION").write_text("17\n")

    with pytest.raises(Refusal, match=r"PostgreSQL 17.*lucid backup"), run_servers(home, broker=False):
        pass
