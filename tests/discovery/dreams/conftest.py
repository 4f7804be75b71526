import pytest

from tests.assistant import Assistant


@pytest.fixture
def assistant(owner, settings):
    """One that dreams as soon as it has absorbed two things."""
    settings.LUCID_DREAM_ENTRIES, settings.LUCID_DREAM_PROBABILITY = 2, 1
    return Assistant(owner)
