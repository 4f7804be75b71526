"""Knowhow as its user sees it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db.models import Max, QuerySet
from django.utils.module_loading import import_string

from discovery.knowhow.models import Knowhow, Use
from network.models import User

USES_SHOWN = 8


@dataclass(frozen=True)
class Reading:
    """What the local brain makes of a piece."""

    acts_on: tuple[str, ...]
    cannot_act_on: tuple[str, ...]


@dataclass(frozen=True)
class KnowhowView:
    id: UUID
    name: str
    description: str
    body: str
    by_agent: bool
    reading: Reading | None  # none with a hosted brain, which is shown all of it
    last_used_at: datetime | None
    created_at: datetime


@dataclass(frozen=True)
class UseView:
    knowhow_id: UUID
    name: str
    interest_id: UUID
    interest: str
    at: datetime


def all_knowhow(*, viewer: User) -> QuerySet[Knowhow]:
    return Knowhow.objects.filter(user=viewer).defer("vector").order_by("-created_at")


def describe_knowhow(pieces: Iterable[Knowhow]) -> list[KnowhowView]:
    pieces = list(pieces)
    used = dict(Use.objects.filter(knowhow__in=pieces).values_list("knowhow").annotate(Max("at")))
    read = import_string(settings.KNOWHOW_READER) if settings.LUCID_BRAIN == "local" else None
    return [
        KnowhowView(
            id=piece.pk,
            name=piece.name,
            description=piece.description,
            body=piece.body,
            by_agent=bool(piece.learned_from),
            reading=Reading(*read(piece.body)) if read else None,
            last_used_at=used.get(piece.pk),
            created_at=piece.created_at,
        )
        for piece in pieces
    ]


def latest_uses(*, viewer: User, interest_id: UUID | None = None) -> list[UseView]:
    uses = Use.objects.filter(knowhow__user=viewer).order_by("-at")
    uses = uses.filter(interest=interest_id) if interest_id else uses
    rows = uses.values_list("knowhow", "knowhow__name", "interest", "interest__text", "at")
    return [UseView(*row) for row in rows[:USES_SHOWN]]
