from uuid import UUID

from celery import shared_task

from discovery.notifications.sending import queue_due_channels, send_news


@shared_task(name="notifications.sweep")
def sweep() -> None:
    queue_due_channels()


@shared_task(name="notifications.send")
def send(channel_id: str) -> None:
    send_news(channel_id=UUID(channel_id))
