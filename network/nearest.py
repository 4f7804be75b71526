"""Nearest-neighbour searches over offers and open requests, the only things that matching reads."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q, QuerySet

from network.encoder import Vector, encoder_name
from network.models import Contribution, Mailbox, Message, Offer, Pairing, Request
from network.vectors import literal, searching

# Below this two texts have nothing to do with each other, and nobody is woken.
FLOOR = 0.15
CROWD = 30
ROWS_PER_SEARCH = 100

_NEAREST = """
    SELECT id, user_id, -(vector <#> %(vector)s::halfvec) FROM {table}
    WHERE encoder = %(encoder)s AND user_id <> ALL(%(users)s) AND id <> ALL(%(ids)s) AND vector IS NOT NULL
    ORDER BY vector <#> %(vector)s::halfvec LIMIT %(limit)s
"""


@dataclass(frozen=True)
class Hit:
    id: UUID
    user_id: UUID
    cosine: float


def nearest_offers(
    vector: Vector, *, users: int, without_users: Collection[UUID], without_offers: Collection[UUID] = ()
) -> list[Hit]:
    """The nearest offers of about that many active users, nearest first.

    One owner with thousands of near-copies would fill any single search, so it is repeated without the
    owners already found.
    """
    hits: list[Hit] = []
    skipped = set(without_users)
    while True:
        rows = _search("network_offer", vector, skipped, without_offers, ROWS_PER_SEARCH)
        owners = {hit.user_id for hit in rows}
        inactive = _inactive(owners)
        hits += [hit for hit in rows if hit.user_id not in inactive]
        skipped |= owners
        if len(rows) < ROWS_PER_SEARCH or len({hit.user_id for hit in hits}) >= users:
            return sorted(hits, key=lambda hit: -hit.cosine)


def nearest_requests(vector: Vector, *, limit: int, without_users: Collection[UUID]) -> list[Hit]:
    return _search("network_request", vector, without_users, (), limit)


def inactive_askers() -> set[UUID]:
    return set(Mailbox.objects.filter(active=False, user__requests__state="open").values_list("pk", flat=True))


def own_nearest_offers(*, user_id: UUID, request: Request, limit: int) -> list[Offer]:
    """Exact, because the index finds little behind a filter that keeps one user's rows. Adding 0 keeps it out."""
    had = spent_offers(request).filter(author=user_id).values("offer")
    offers = Offer.objects.filter(user=user_id, encoder=request.encoder).exclude(vector=None).exclude(pk__in=had)
    distance = {"distance": "(network_offer.vector <#> %s::halfvec) + 0"}
    ordered = offers.extra(select=distance, select_params=[literal(request.vector)], order_by=["distance"])
    return list(ordered.select_related("input").defer("input__text")[:limit])


def spent_offers(request: Request) -> QuerySet[Contribution]:
    """An offer goes to an interest once. Only one that nobody decided on may try again, in a later cycle."""
    undecided = Q(message__state=Message.State.EXPIRED) | Q(reason="below-floor")
    had = Contribution.objects.filter(interest_id=request.interest_id).exclude(offer=None)
    return had.filter(Q(request=request) | ~undecided)


def crowd_of(request: Request) -> tuple[float, ...]:
    """The best cosine of each of the nearest users: those found at publication, and those who came since."""
    late = Pairing.objects.filter(request=request, late=True).order_by("-cosine")[:ROWS_PER_SEARCH]
    best: dict[UUID, float] = {}
    for user_id, cosine in late.values_list("user", "cosine"):
        best.setdefault(user_id, cosine)
    return tuple(sorted([*request.crowd, *best.values()], reverse=True)[:CROWD])


def count_offers(*, up_to: int) -> int:
    return Offer.objects.filter(withdrawn=False)[:up_to].count()


def _search(table: str, vector: Vector, users: Collection[UUID], ids: Collection[UUID], limit: int) -> list[Hit]:
    values = {"vector": literal(vector), "encoder": encoder_name(), "users": list(users), "ids": list(ids)}
    with searching() as cursor:
        cursor.execute(_NEAREST.format(table=table), values | {"limit": limit})
        return [Hit(*row) for row in cursor.fetchall() if row[2] >= FLOOR]


def _inactive(user_ids: set[UUID]) -> set[UUID]:
    return set(Mailbox.objects.filter(pk__in=user_ids, active=False).values_list("pk", flat=True))
