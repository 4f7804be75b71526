from uuid import UUID

from celery import shared_task

from discovery.reading.clippings import prune_clippings
from discovery.reading.watches import claim_due_watches, match_watch
from network import queue


@shared_task(name="reading.sweep")
def sweep() -> None:
    for interest_id, awaited in claim_due_watches():
        queue.send_after_commit("reading.match", str(interest_id), queue=queue.LIVE if awaited else queue.BULK)


@shared_task(name="reading.match")
def match(interest_id: str) -> None:
    match_watch(interest_id=UUID(interest_id))


@shared_task(name="reading.prune")
def prune() -> None:
    prune_clippings()
