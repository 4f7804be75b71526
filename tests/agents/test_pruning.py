from datetime import timedelta

import time_machine
from celery import current_app
from django.utils import timezone

from agents.brains.protocol import Outage
from agents.failures import interrupt_wake
from agents.models import Wake
from agents.pruning import prune_wakes
from tests.cast import Eager, claim, outcomes, tell, wake


def test_old_finished_wakes_go_and_one_that_waits_for_its_retry_stays(owner, peer):
    with time_machine.travel(timezone.now() - timedelta(days=31)):
        tell(owner)
        wake(owner, Eager())
        tell(peer)
        interrupt_wake(claim=claim(peer), outage=Outage("bad-key"))
    tell(owner)
    wake(owner, Eager())
    prune_wakes()
    assert list(Wake.objects.order_by("pk").values_list("state", flat=True)) == ["interrupted", "settled"]
    assert outcomes(owner) == ["prepared", "prepared"]


def test_every_scheduled_task_exists(settings):
    current_app.loader.import_default_modules()
    assert {entry["task"] for entry in settings.CELERY_BEAT_SCHEDULE.values()} - set(current_app.tasks) == set()
