import pytest

from discovery.appeals.models import Showing
from discovery.appeals.tasks import sweep
from tests.discovery.appeals.asking import appeal


@pytest.fixture(autouse=True)
def _no_wait(settings):
    settings.LUCID_APPEAL_AFTER_SECONDS = 0


@pytest.fixture
def interest(owner, peer):
    return appeal(owner)


@pytest.fixture
def showing(interest, peer):
    sweep()
    return Showing.objects.get(user=peer)
