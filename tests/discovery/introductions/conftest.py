import pytest

from tests.cast import Eager, ask, settle, tell


@pytest.fixture
def finding(owner, peer):
    tell(peer)
    ask(owner)
    settle(Eager)
    return owner.findings.get()
