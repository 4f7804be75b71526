"""A whole Lucid as real processes, on a free port and a temporary home."""

import json
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import psycopg
import pytest

LUCID = [sys.executable, "-P", "-m", "lucid.cli"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(probe, seconds=90):
    """The first true value of `probe()`."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, f"still {value!r} after {seconds} s"
        time.sleep(0.1)
    return value


def survivors(processes):
    def alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return [process for process in processes if alive(process)]


@dataclass
class Client:
    """JSON in and out. Any status of 400 or more fails the test, unless `expect` names it."""

    url: str
    token: str = ""
    id: str = ""
    headers: dict = field(default_factory=dict)

    def request(self, method, path, body=None, *, expect=None, headers=None):
        sent = {"Content-Type": "application/json", **self.headers, **(headers or {})}
        if self.token:
            sent["Authorization"] = f"Bearer {self.token}"
        data = None if body is None else json.dumps(body).encode()
        try:
            response = build_opener(ProxyHandler({})).open(
                Request(self.url + path, data, sent, method=method), None, 60
            )
        except HTTPError as error:
            response = error
        with response:
            content = response.read().decode()
        assert response.status == expect if expect else response.status < 400, f"{path}: {response.status} {content}"
        return json.loads(content) if content and "json" in response.headers.get_content_type() else content

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body or {}, **options)

    def patch(self, path, body, **options):
        return self.request("PATCH", path, body, **options)

    def list(self, path):
        """Every page of a list."""
        page = self.get(path)
        return page["results"] + (self.list(page["next"].removeprefix(self.url)) if page["next"] else [])


class Stack:
    """`lucid up --dev` unless other arguments are given. It runs outside the checkout, away from any `.env`."""

    def __init__(self, *arguments, env=None, home="home", command=LUCID, user=None):
        self.arguments, self.command = arguments or ("up", "--dev"), command
        self.folder = Path(tempfile.mkdtemp(prefix="lucid-stack-")).resolve()
        self.options = {"cwd": self.folder}
        if user:
            os.chown(self.folder, user.pw_uid, user.pw_gid)
            self.options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
        self.home = self.folder / home
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = Client(self.url)
        self.env = {**os.environ, "LUCID_HOME": str(self.home), **(env or {})}
        self.process = None

    def start(self):
        with (self.folder / "output").open("w") as output:
            command = [*self.command, *self.arguments, "--port", str(self.port)]
            self.process = psutil.Popen(command, env=self.env, stdout=output, stderr=output, **self.options)
        # The first run on a machine downloads the models.
        eventually(lambda: "Lucid is running" in self.output or self.process.poll() is not None, seconds=900)
        assert self.process.poll() is None, self.output
        return self

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        if self.process.poll() is None:
            self.process.send_signal(how)
        return self.process.wait(90)

    def restart(self):
        self.stop()
        return self.start()

    def remove(self):
        if self.process:
            self.stop()
        shutil.rmtree(self.folder)

    @property
    def output(self):
        return (self.folder / "output").read_text()

    @property
    def link(self):
        """The sign-in link that the start printed."""
        return re.search(r"^  (http\S+)$", self.output, re.MULTILINE)[1]

    def child(self, name):
        """The process that is now `web`, `worker`, `beat`, `database` or `broker`."""
        return next(c["pid"] for c in json.loads((self.home / "processes.json").read_text()) if c["name"] == name)

    def run(self, *arguments, env=None):
        """Runs `lucid ...` on this home, whatever comes of it."""
        command = [*self.command, *map(str, arguments)]
        env = self.env | (env or {})
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=600, **self.options)

    def manage(self, *arguments, env=None):
        """The output of a `lucid ...` that has to succeed."""
        result = self.run(*arguments, env=env)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def refusal(self, *arguments, env=None):
        """The last line of a `lucid ...` that has to fail without a traceback."""
        result = self.run(*arguments, env=env)
        assert result.returncode > 0, result.stdout + result.stderr
        assert "Traceback" not in result.stderr, result.stderr
        return result.stderr.splitlines()[-1]

    def register(self, name, **fields):
        """A client that acts as a new user of the development ingress."""
        user = self.client.post(
            "/api/dev/users/", {"registration_key": secrets.token_hex(8), "display_name": name, **fields}
        )
        return Client(self.url, user["token"], user["id"])

    def settle(self):
        eventually(lambda: self.client.get("/api/dev/diagnostics/")["idle"])

    def reset(self):
        """Removes the users that `register` made."""
        self.client.post("/api/dev/reset/")


NOTE = "The repair cafe behind the library fixes sewing machines for free on Saturday mornings."
INTEREST = "I am looking for somewhere to get my broken sewing machine repaired."


def reach_a_finding(peer, owner):
    """The shortest way through every process."""
    peer.post("/api/v1/inputs/", {"text": NOTE, "sharing": "auto"})
    owner.post("/api/v1/interests/", {"text": INTEREST, "sharing": "auto"})
    return eventually(lambda: owner.list("/api/v1/findings/"))[0]["text"]


@pytest.fixture(scope="session")
def stack():
    """One running `lucid up --dev` that all tests share. Call `reset()` first if others' users would matter."""
    shared = Stack()
    try:
        yield shared.start()
    finally:
        shared.remove()


@pytest.fixture
def new_stack():
    """Makes a `Stack` for this test alone, not yet started: `new_stack(env={...}).start()`."""
    made = []

    def make(*arguments, **options):
        made.append(Stack(*arguments, env={"LUCID_WORKERS": "1", **options.pop("env", {})}, **options))
        return made[-1]

    yield make
    for each in made:
        each.remove()


@pytest.fixture
def own_servers(servers):
    """The settings of an operator who brings an empty database and a Redis."""
    name = f"own_{secrets.token_hex(4)}"
    with psycopg.connect(host=str(servers.database_sockets), port=5432, user="lucid", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return {
        "LUCID_DATABASE_URL": f"postgresql://lucid@{quote(str(servers.database_sockets), safe='')}/{name}",
        "LUCID_REDIS_URL": f"unix://{servers.broker_socket}?db=1",
        "LUCID_SECRET_KEY": secrets.token_hex(32),
        "LUCID_PUBLIC_URL": "https://lucid.example.org",
    }


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"stack", "new_stack"} & set(item.fixturenames):
            item.add_marker("stack")
    # The slow files go first, so that parallel runs end together.
    slow = {item.path for item in items if item.get_closest_marker("stack") or item.path.name == "test_outsider.py"}
    items.sort(key=lambda item: item.path not in slow)
