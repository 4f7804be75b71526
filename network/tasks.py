from uuid import UUID

from celery import shared_task

from network import matching


@shared_task(name="network.match_request")
def match_request(request_id: str) -> None:
    matching.match_request(request_id=UUID(request_id))


@shared_task(name="network.match_offers")
def match_offers(offer_ids: list[str]) -> None:
    matching.match_offers(offer_ids=[UUID(pk) for pk in offer_ids])
