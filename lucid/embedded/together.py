"""`lucid up` and `lucid serve`: all of Lucid under one supervising process."""

import http.client
import os
import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import NoReturn

from django.conf import settings

from lucid.embedded import Refusal, roles
from lucid.embedded.home import Home
from lucid.embedded.instance import announce_instance, lock_home
from lucid.embedded.servers import run_servers
from lucid.embedded.supervisor import Supervisor, interrupt_on_stop_signals
from lucid.environment import flag, text


def up(*, port: int, dev: bool, demo: bool, hook_port: int | None = None) -> None:
    url = f"http://127.0.0.1:{port}"
    os.environ.update(LUCID_PUBLIC_URL=url, LUCID_DEV=str(dev or demo))
    if hook_port and not text("LUCID_HOOK_URL"):
        os.environ["LUCID_HOOK_URL"] = f"http://127.0.0.1:{hook_port}"
    stack = running(host="127.0.0.1", port=port, behind_proxy=False, hook_port=hook_port)
    with suppress(KeyboardInterrupt), stack as supervisor:
        if demo:
            _manage(supervisor, "load_demo", "--url", url)
        link = _output_of(supervisor, "sign_in_link", "--skip-checks")
        print(f"\nLucid is running. Sign in with this link:\n\n  {link}\n", flush=True)
        print("`lucid open` prints a new link. Ctrl-C stops Lucid and keeps your data.", flush=True)
        _watch(supervisor)


def serve(*, public_url: str, host: str, port: int, hook_port: int | None = None) -> None:
    if flag("LUCID_DEV"):
        raise Refusal("The development ingress needs no sign-in and must not be served; unset LUCID_DEV.")
    if not public_url:
        raise Refusal("Say where people will reach Lucid, as in `lucid serve --public-url https://lucid.example.org`.")
    os.environ["LUCID_PUBLIC_URL"] = public_url
    stack = running(host=host, port=port, behind_proxy=True, hook_port=hook_port)
    with suppress(KeyboardInterrupt), stack as supervisor:
        if link := _output_of(supervisor, "sign_in_link", "--first-run"):
            print(f"Sign in as the administrator with this link:\n\n  {link}\n", flush=True)
        print(f"Lucid is running. Point the proxy for {settings.LUCID_PUBLIC_URL} at {host}:{port}.", flush=True)
        _watch(supervisor)


@contextmanager
def running(*, host: str, port: int, behind_proxy: bool, hook_port: int | None = None) -> Iterator[Supervisor]:
    if hook_port == port:
        raise Refusal("The hook port must be a port of its own; choose another with --hook-port.")
    interrupt_on_stop_signals()
    home = Home.configured()
    own_database, own_broker = not text("LUCID_DATABASE_URL"), not text("LUCID_REDIS_URL")
    with lock_home(home):
        workers = settings.LUCID_WORKERS  # Loads the settings, so that a bad one stops the start before any download.
        _check_port(host, port)
        if hook_port:
            _check_port(host, hook_port, option="--hook-port")
        print(f"Starting Lucid with its data in {home.path}", flush=True)
        with run_servers(home, database=own_database, broker=own_broker) as supervisor, announce_instance(home):
            if own_database:
                _manage(supervisor, "migrate", "--no-input", "--verbosity", "0", "--skip-checks")
            if not (own_database and own_broker):
                _manage(supervisor, "check_servers")
            _manage(supervisor, "reembed", "--verbosity", "0", "--skip-checks")
            supervisor.start(roles.worker(concurrency=workers))
            supervisor.start(roles.beat())
            supervisor.start(roles.web(host=host, port=port, behind_proxy=behind_proxy))
            if hook_port:
                supervisor.start(roles.hooks(host=host, port=hook_port))
                supervisor.wait_until(lambda: _healthy(host, hook_port, 401), what="the hook port", seconds=180)
                print(f"Webhook addresses, and nothing else, are also served at {host}:{hook_port}.", flush=True)
            supervisor.wait_until(lambda: _healthy(host, port), what="Lucid's /healthz", seconds=180)
            yield supervisor


def _watch(supervisor: Supervisor) -> NoReturn:
    while True:
        time.sleep(0.25)
        supervisor.restart_dead()


def _check_port(host: str, port: int, *, option: str = "--port") -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown address"
        raise Refusal(f"Cannot listen on port {port} of {host} ({cause}); choose another with {option}.") from error


def _healthy(host: str, port: int, status: int = 200) -> bool:
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    try:
        with closing(http.client.HTTPConnection(address, port, timeout=5)) as connection:
            connection.request("GET", "/healthz", headers={"Host": "localhost"})
            if connection.getresponse().status == status:
                return True
        time.sleep(0.5)
    except (OSError, http.client.HTTPException):
        pass
    return False


def _manage(supervisor: Supervisor, *arguments: str, stdout: int | None = None) -> None:
    command = roles.management_command(*arguments)
    command.options["stdout"] = stdout
    if (status := supervisor.run(command)) < 0:
        raise Refusal(f"`lucid {arguments[0]}` was killed by signal {-status}; check the free memory and try again.")
    if status:
        raise SystemExit(status)  # The command has said why.


def _output_of(supervisor: Supervisor, *arguments: str) -> str:
    with tempfile.TemporaryFile("w+") as output:
        _manage(supervisor, *arguments, stdout=output.fileno())
        output.seek(0)
        return output.read().strip()
