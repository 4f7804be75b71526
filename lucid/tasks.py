from celery import shared_task

from agents.models import GlobalPause


@shared_task(name="lucid.one_query")
def one_query() -> None:
    """The benchmark's baseline: the least that a task with a database can do."""
    GlobalPause.objects.exists()
