import socket
from datetime import UTC, datetime

import pytest
import time_machine

from network import addresses
from tests.cast import ask
from tests.discovery.notifications.telling import Receiver
from tests.smtp import smtp  # noqa: F401


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """A resolver that knows only the names that a test gives it, so nothing here can leave this computer."""
    known = {}

    def look_up(host):
        if host not in known:
            raise socket.gaierror
        return [known[host]]

    monkeypatch.setattr(addresses, "look_up_name", look_up)
    return known


@pytest.fixture
def receiver(settings):
    settings.LUCID_ALLOW_PRIVATE_ADDRESSES = ["127.0.0.1/32"]
    with Receiver() as server:
        yield server
        server.shutdown()


@pytest.fixture
def clock():
    with time_machine.travel(datetime(2027, 3, 1, 12, tzinfo=UTC)) as traveller:
        yield traveller


@pytest.fixture
def interest(owner):
    return ask(owner)
