import signal
import socket
from contextlib import suppress

import psutil
import pytest

from tests.stack import INTEREST, NOTE, eventually, free_port, survivors


def test_a_busy_port_is_refused(new_stack):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refusal = new_stack().refusal("up", "--port", port)

    assert refusal == f"Cannot listen on port {port} of 127.0.0.1 (Address already in use); choose another with --port."


def test_a_failed_download_says_what_to_do(new_stack):
    lucid = new_stack()
    with socket.socket() as dead_proxy:
        dead_proxy.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{dead_proxy.getsockname()[1]}"
        offline = {"HTTPS_PROXY": proxy, "https_proxy": proxy, "NO_PROXY": "", "no_proxy": ""}
        refusal = lucid.refusal("up", "--port", lucid.port, env=offline | {"LUCID_CACHE": str(lucid.folder / "cache")})

    assert refusal.startswith("Could not download PostgreSQL and Valkey")
    assert "check your connection and try again" in refusal


def test_commands_that_need_no_servers_start_none(new_stack):
    lucid = new_stack()

    assert "restore" in lucid.manage("help")
    assert "--experiment-id" in lucid.manage("simulate_learning", "--help")
    assert "lucid help" in lucid.refusal("migrat")
    assert "start it with `lucid up`" in lucid.refusal("open")
    assert not lucid.home.exists()


def test_a_second_up_on_the_same_home_is_refused(stack):
    refusal = stack.refusal("up", "--port", free_port())

    assert refusal.startswith(f"Lucid is already running on {stack.home} at {stack.url}")
    stack.client.get("/healthz")


def test_open_prints_a_new_link_to_the_running_lucid(stack):
    link = stack.manage("open").strip()

    assert link.startswith(f"{stack.url}/")
    assert link != stack.link


def test_a_forwarded_request_cannot_pass_for_a_local_one(stack):
    stack.client.get("/api/dev/diagnostics/", headers={"X-Forwarded-For": "127.0.0.1"}, expect=403)


def test_a_held_request_survives_ctrl_c_sigkill_and_the_death_of_every_child(new_stack):
    lucid = new_stack(home=f"a home, with spaces/{'and a long name ' * 8}é").start()
    peer, owner = lucid.register("Peer"), lucid.register("Owner")
    peer.post("/api/v1/inputs/", {"text": NOTE, "sharing": "auto"})
    owner.post("/api/v1/interests/", {"text": INTEREST, "sharing": "ask"})
    [held] = eventually(lambda: owner.list("/api/v1/outbox/"))
    assert held["state"] == "held"

    family = lucid.process.children(recursive=True)
    assert lucid.stop(signal.SIGINT) == 0
    assert survivors(family) == []
    assert "Traceback" not in lucid.output

    family = lucid.start().process.children(recursive=True)
    lucid.stop(signal.SIGKILL)
    lucid.start()
    assert survivors(family) == []

    family = lucid.process.children(recursive=True)
    killed = {name: lucid.child(name) for name in ("web", "worker", "beat", "broker", "database")}

    for pid in killed.values():
        psutil.Process(pid).kill()

    def healthy():
        with suppress(OSError, AssertionError):
            return lucid.client.get("/healthz")

    eventually(lambda: all(lucid.child(name) != pid for name, pid in killed.items()) and healthy())
    owner.post(f"/api/v1/outbox/{held['id']}/approve/")
    [finding] = eventually(lambda: owner.list("/api/v1/findings/"))
    assert "repair cafe" in finding["text"]
    family += lucid.process.children(recursive=True)
    assert lucid.stop() == 0
    assert survivors(family) == []


def test_up_does_not_migrate_the_operators_database(new_stack, own_servers):
    lucid = new_stack(env=own_servers)

    assert lucid.refusal("up", "--port", lucid.port).endswith("run `lucid migrate`.")
    assert "[X]" not in lucid.manage("showmigrations")
    assert not (lucid.home / "postgres").exists()


@pytest.mark.parametrize("command", ["migrate", "beat"])
def test_an_unreachable_database_is_named(new_stack, own_servers, command):
    lucid = new_stack(env=own_servers | {"LUCID_DATABASE_URL": own_servers["LUCID_DATABASE_URL"] + "_absent"})

    assert "check LUCID_DATABASE_URL" in lucid.refusal(command)
