from celery import shared_task

from agents.triggers import firing


@shared_task(name="triggers.fire_due")
def fire_due() -> None:
    firing.fire_due()
