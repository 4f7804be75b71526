"""Nearest-neighbour searches over offers and open requests, the only things that matching reads."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.conf import settings

from network import statements
from network.encoder import Vector, encoder_name
from network.models import Input, Mailbox, Offer, Request
from network.statements import Columns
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
_REQUEST, _OFFER = Columns(Request, "r"), Columns(Offer, "o")
_INPUT = Columns(Input, "i", only=("id", "event_id", "sharing"))
_LATECOMERS = f"""ARRAY(
    SELECT max(cosine) FROM (
        SELECT user_id, cosine FROM network_pairing WHERE request_id = r.id AND late
        ORDER BY cosine DESC LIMIT {ROWS_PER_SEARCH}
    ) late GROUP BY user_id
)"""
# An offer joins the crowds only when it is matched.
_SOME_OFFERS = "SELECT count(*) FROM (SELECT FROM network_offer WHERE matched AND NOT withdrawn LIMIT %s) AS offers"
_ANSWERABLE = f"""
    SELECT {_REQUEST}, {_LATECOMERS}, ({_SOME_OFFERS}) FROM network_request r JOIN network_mailbox m USING (user_id)
    WHERE r.event_id = %s AND r.vector IS NOT NULL AND m.active
"""
# An offer goes to an interest once. Only one that nobody decided on may try again, in a later cycle.
_SPENT = """
    SELECT c.offer_id FROM network_contribution c JOIN network_message m ON m.id = c.message_id
    WHERE c.interest_id = %s AND c.offer_id IS NOT NULL
    AND (c.request_id = %s OR NOT (m.state = 'expired' OR c.reason = 'below-floor'))
"""
# Exact, because the index finds little behind a filter that keeps one user's rows. Adding 0 keeps it out.
_OWN_NEAREST = f"""
    SELECT {_OFFER}, {_INPUT}
    FROM network_offer o JOIN network_input i ON i.id = o.input_id JOIN network_request r ON r.id = %s
    WHERE o.user_id = %s AND o.encoder = r.encoder AND -(o.vector <#> r.vector) >= %s AND o.id NOT IN ({_SPENT})
    AND NOT EXISTS (SELECT FROM network_block b WHERE (b.user_id, b.peer_id) IN ((%s, r.user_id), (r.user_id, %s)))
    ORDER BY (o.vector <#> r.vector) + 0 LIMIT %s
"""


@dataclass(frozen=True)
class Hit:
    id: UUID
    user_id: UUID
    cosine: float


@dataclass(frozen=True)
class Answerable:
    request: Request
    crowd: tuple[float, ...]
    network_offers: int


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


def answerable_request(event_id: UUID, *, count_up_to: int) -> Answerable | None:
    for *columns, latecomers, offers in statements.run(_ANSWERABLE, count_up_to, event_id):
        request = _REQUEST.read(columns)
        return Answerable(request, _crowd(request, latecomers), offers)
    return None


def own_nearest_offers(*, user_id: UUID, request: Request, limit: int) -> list[Offer]:
    """Those that the request's interest has not had, and none across a block."""
    # When everyone is asked, the brain is shown even the far ones.
    floor = FLOOR if settings.LUCID_ROUTING == "matched" else -1
    offers = []
    values = (request.pk, user_id, floor, request.interest_id, request.pk, user_id, user_id, limit)
    for row in statements.run(_OWN_NEAREST, *values):
        offers.append(offer := _OFFER.read(row))
        offer.input = _INPUT.read(row, after=len(_OFFER))
    return offers


def spent_offers(request: Request) -> set[UUID]:
    return {offer_id for (offer_id,) in statements.run(_SPENT, request.interest_id, request.pk)}


def crowd_of(request: Request) -> tuple[float, ...]:
    """The best cosine of each of the nearest users: those found at publication, and those who came since."""
    return _crowd(request, statements.run(f"SELECT {_LATECOMERS} FROM (SELECT %s AS id) r", request.pk)[0][0])


def count_offers(*, up_to: int) -> int:
    return int(statements.run(_SOME_OFFERS, up_to)[0][0])


def _crowd(request: Request, latecomers: list[float]) -> tuple[float, ...]:
    return tuple(sorted([*request.crowd, *latecomers], reverse=True)[:CROWD])


def _search(table: str, vector: Vector, users: Collection[UUID], ids: Collection[UUID], limit: int) -> list[Hit]:
    values = {"vector": literal(vector), "encoder": encoder_name(), "users": list(users), "ids": list(ids)}
    with searching() as cursor:
        cursor.execute(_NEAREST.format(table=table), values | {"limit": limit})
        return [Hit(*row) for row in cursor.fetchall() if row[2] >= FLOOR]


def _inactive(user_ids: set[UUID]) -> set[UUID]:
    return set(Mailbox.objects.filter(pk__in=user_ids, active=False).values_list("pk", flat=True))
