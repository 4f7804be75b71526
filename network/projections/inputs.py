"""What a user has told their agent, with what of it may leave or why nothing may."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.core.paginator import Page

from network.models import Delivery, Input, Offer, Sharing, User
from network.projections.listing import containing, page_of

_QUESTION = re.compile(r"[?？؟]\W*$")

EXPLANATIONS = {
    "offered": "",
    "private": "Kept to yourself. Nothing of it is offered.",
    "preparing": "Your agent has yet to read this.",
    "failed": "Your agent could not read this. You can retry it under Activity.",
    "withdrawn": "You withdrew this, so it is offered to nobody.",
    "question": "This reads as a question, so there is nothing in it to offer.",
    "nothing": "Nothing is offered: it only asks, or too little was left without its private details.",
}


@dataclass(frozen=True)
class OfferView:
    id: UUID
    text: str
    removed: tuple[dict[str, str], ...]
    sensitive: bool


@dataclass(frozen=True)
class InputView:
    id: UUID
    text: str
    sharing: str
    created_at: datetime
    offers: tuple[OfferView, ...]
    state: str  # a key of EXPLANATIONS

    @property
    def explanation(self) -> str:
        return EXPLANATIONS[self.state]

    @property
    def removed(self) -> list[dict[str, str]]:
        return [removal for offer in self.offers for removal in offer.removed]

    @property
    def as_written(self) -> bool:
        return [offer.text for offer in self.offers] == [self.text]

    @property
    def can_be_restored(self) -> bool:
        return len(self.offers) == 1 and not self.as_written and len(self.text) <= settings.LUCID_MAX_MESSAGE

    @property
    def needs_approval(self) -> bool:
        return self.sharing == Sharing.ASK or any(offer.sensitive for offer in self.offers)


def list_inputs(*, viewer: User, search: str = "", number: str | None = None) -> Page[InputView]:
    rows = viewer.inputs.filter(containing(search, "text")).order_by("-created_at", "pk")
    return page_of(rows, number, describe_inputs)


def describe_inputs(inputs: Sequence[Input]) -> list[InputView]:
    # Read before the offers, so that an input being prepared just now is never said to have given none.
    mail = Delivery.objects.filter(event__in=[told.event_id for told in inputs]).order_by("sequence")
    outcomes = dict(mail.values_list("event", "outcome"))
    offers: dict[UUID, list[OfferView]] = {told.pk: [] for told in inputs}
    for offer in Offer.objects.filter(input__in=inputs, withdrawn=False).defer("vector").order_by("position"):
        offers[offer.input_id].append(OfferView(offer.pk, offer.text, tuple(offer.removed), offer.sensitive))
    return [
        InputView(
            id=told.pk,
            text=told.text,
            sharing=told.sharing,
            created_at=told.created_at,
            offers=tuple(offers[told.pk]),
            state="offered" if offers[told.pk] else _why_no_offer(told, outcomes.get(told.event_id)),
        )
        for told in inputs
    ]


def _why_no_offer(told: Input, outcome: str | None) -> str:
    if told.sharing == Sharing.NEVER:
        return "private"
    match outcome:
        case Delivery.Outcome.UNREAD:
            return "preparing"
        case Delivery.Outcome.SET_ASIDE:
            return "failed"
        case Delivery.Outcome.PREPARED:
            return "withdrawn"
    return "question" if _QUESTION.search(told.text[-100:]) else "nothing"
