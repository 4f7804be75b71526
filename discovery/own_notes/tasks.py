from uuid import UUID

from celery import shared_task

from discovery.own_notes.reading import read_piece


@shared_task(name="own_notes.read")
def read(user_id: str) -> None:
    read_piece(user_id=UUID(user_id))
