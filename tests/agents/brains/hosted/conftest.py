import pytest

from tests.endpoint import hosted_brain


@pytest.fixture
def endpoint(settings):
    with hosted_brain(settings) as running:
        yield running
