import pytest
import time_machine
from django.utils import timezone

from tests.sites import names, site  # noqa: F401


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now()) as traveller:
        yield traveller
