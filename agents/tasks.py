from uuid import UUID

from celery import shared_task

from agents import sweep as sweeping
from agents.pruning import prune_wakes
from agents.wakes import run_wake


@shared_task(name="agents.wake")
def wake(user_id: str) -> None:
    run_wake(user_id=UUID(user_id))


@shared_task(name="agents.sweep")
def sweep() -> None:
    sweeping.sweep()


@shared_task(name="agents.prune")
def prune() -> None:
    prune_wakes()
