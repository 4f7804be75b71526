"""A running Lucid whose processes a trial can watch, stop and restart."""

import os
import secrets
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass

import httpx2
import psutil
from django.conf import settings
from django.core.management.base import CommandError
from django.db import Error, connection
from django.test import Client

from agents.status import is_idle
from lucid.embedded import roles, together
from lucid.embedded.supervisor import Child, Supervisor
from network.mailboxes import listen_now
from network.models import User
from simulator.client import Lucid


@dataclass
class Rig:
    supervisor: Supervisor
    lucid: Lucid

    def child(self, name: str) -> Child:
        return next(child for child in self.supervisor.children if child.name == name)

    def pool(self) -> list[psutil.Process]:
        """The processes that run wakes."""
        with suppress(psutil.Error):
            return self.child("worker").process.children()
        return []

    def wait(self, until: Callable[[], object], *, seconds: float, poll: float = 0.05) -> bool:
        """Keeps restarting dead processes meanwhile. While the database is away, the answer is "not yet"."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            for child in self.supervisor.children:
                child.pause = 0  # These deaths are no sign of a crash loop.
            self.supervisor.restart_dead()
            try:
                if until():
                    return True
            except Error:
                connection.close()
            time.sleep(poll)
        return False

    def require(self, until: Callable[[], object], *, what: str, seconds: float = 600, poll: float = 0.05) -> None:
        if not self.wait(until, seconds=seconds, poll=poll):
            raise CommandError(f"Gave up waiting for {what} after {seconds:.0f} seconds.")

    def settle(self) -> None:
        def quiet() -> bool:
            if not is_idle():
                return False
            listen_now()
            return is_idle()

        self.require(quiet, what="the network to fall idle", poll=0.1)

    def browser(self, user: User) -> httpx2.Client:
        """Signed in to the workspace."""
        signed_in, token = Client(), secrets.token_hex(16)
        signed_in.force_login(user)
        session = signed_in.cookies[settings.SESSION_COOKIE_NAME].value
        cookies = {settings.SESSION_COOKIE_NAME: session, settings.CSRF_COOKIE_NAME: token}
        return httpx2.Client(
            base_url=self.lucid.url, cookies=cookies, headers={"X-CSRFToken": token}, trust_env=False, timeout=60
        )

    def restart_worker(self, **environment: str) -> None:
        worker = self.child("worker")
        worker.options["env"] = roles.worker(concurrency=settings.LUCID_WORKERS).options["env"] | environment
        old = worker.process
        old.terminate()
        self.require(lambda: worker.process is not old and self.pool(), what="the worker")


@contextmanager
def running_rig() -> Iterator[Rig]:
    if os.environ.get("LUCID_TRIAL") != str(settings.LUCID_HOME):
        raise CommandError("Run this through the `lucid` command, which gives it a temporary home.")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    os.environ.update(LUCID_PUBLIC_URL=url, LUCID_DEV="1")
    with together.running(host="127.0.0.1", port=port, behind_proxy=False) as supervisor, closing(Lucid(url)) as lucid:
        try:
            yield Rig(supervisor, lucid)
        finally:
            connection.close()
