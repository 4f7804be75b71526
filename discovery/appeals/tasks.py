from celery import shared_task

from discovery.appeals.answers import forward_due_answers
from discovery.appeals.showings import show_due_appeals


@shared_task(name="appeals.sweep")
def sweep() -> None:
    forward_due_answers()
    show_due_appeals()
