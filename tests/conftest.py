import shutil

import pytest
import redis
from django.conf import settings

from lucid.embedded.home import Home
from lucid.embedded.servers import run_servers
from lucid.embedded.supervisor import interrupt_on_stop_signals

pytest_plugins = ["tests.cast", "tests.stack"]


def pytest_sessionstart():
    """A run that is told to stop still stops the processes that it started."""
    interrupt_on_stop_signals()


@pytest.fixture(scope="session")
def servers():
    """A throw-away PostgreSQL and broker, started for the first test that needs the database."""
    home = Home(settings.LUCID_HOME)
    home.create()
    try:
        with run_servers(home, throw_away=True):
            yield home
    finally:
        shutil.rmtree(home.path)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(servers):
    """pytest-django calls this before it creates the test database."""


@pytest.fixture(autouse=True)
def _empty_broker():
    """No test inherits another's queued tasks or rate limits."""
    yield
    if Home(settings.LUCID_HOME).broker_socket.exists():
        with redis.Redis.from_url(settings.LUCID_REDIS_URL) as broker:
            broker.flushall()
