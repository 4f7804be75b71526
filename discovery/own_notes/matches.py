"""The user's own passages that are nearest to an interest, from stored vectors alone."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import F, FloatField
from django.db.models.expressions import RawSQL

from discovery.own_notes.models import Aim, Passage
from discovery.own_notes.reading import read_soon, unread_inputs
from network.models import User
from network.vectors import literal

SHOWN = 5
CANDIDATES = 50
LEAST_COSINE = 0.4
# A strong match pushes out the merely related.
NEAR_THE_BEST = 0.2


@dataclass(frozen=True)
class Match:
    input_id: UUID
    text: str
    sharing: str
    created_at: datetime


@dataclass(frozen=True)
class OwnNotes:
    matches: tuple[Match, ...]
    reading: bool


def find_own_notes(*, viewer: User, interest_id: UUID) -> OwnNotes:
    """If a vector is missing or stale, this also asks for it to be made."""
    if not viewer.inputs.exists():
        return OwnNotes((), reading=False)
    aim = Aim.objects.filter(interest=interest_id, interest__user=viewer, interest__text=F("text")).first()
    reading = aim is None or unread_inputs(viewer.pk).exists()
    if reading:
        read_soon(viewer.pk)
    return OwnNotes(_nearest(viewer, aim) if aim else (), reading)


def _nearest(viewer: User, aim: Aim) -> tuple[Match, ...]:
    """Exact, because an index finds little behind a filter that keeps one user's rows."""
    distance = RawSQL("vector <#> %s::halfvec", [literal(aim.vector)], FloatField())
    passages = Passage.objects.filter(user=viewer, encoder=aim.encoder).annotate(distance=distance)
    cosines = {pk: -value for pk, value in passages.order_by("distance").values_list("pk", "distance")[:CANDIDATES]}
    current = Passage.objects.filter(pk__in=cosines, version=F("input__event"))
    rows = sorted(
        current.values_list("pk", "input", "text", "input__sharing", "input__created_at"),
        key=lambda row: -cosines[row[0]],
    )
    best: dict[UUID, Match] = {}
    for pk, input_id, text, sharing, created_at in rows:
        if cosines[pk] >= max(LEAST_COSINE, cosines[rows[0][0]] - NEAR_THE_BEST):
            best.setdefault(input_id, Match(input_id, text, sharing, created_at))
    return tuple(best.values())[:SHOWN]
