from celery import shared_task

from discovery.artifacts.living import refresh_living_briefs


@shared_task(name="artifacts.sweep")
def sweep() -> None:
    refresh_living_briefs()
