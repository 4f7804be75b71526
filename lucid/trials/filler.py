"""Fills a network straight in the database: the everyday world's real notes, among derived ones."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from uuid import uuid4

import numpy as np
from django.db import connection, transaction

from discovery.models import Interest
from network.encoder import DIMENSIONS, Vector, encode, encoder_name
from network.models import Event, Input, Mailbox, Message, Offer, Request, User
from network.vectors import literal
from simulator.world import load_world

OFFERS_PER_USER = 10
CHUNK = 2000


def derive(real: Vector, count: int, chance: np.random.Generator) -> Iterator[Vector]:
    """Each is one real vector, half of each of two others and some noise, so they cluster as real texts do."""
    for _ in range(count):
        first, second, third = real[chance.integers(len(real), size=3)]
        vector = first + 0.5 * (second + third) + chance.normal(0, 0.8 / DIMENSIONS**0.5, DIMENSIONS)
        yield (vector / np.linalg.norm(vector)).astype(np.float32)


def add_users(count: int) -> list[User]:
    users = User.objects.bulk_create(User(kind=User.Kind.SYNTHETIC, display_name="Filler") for _ in range(count))
    Mailbox.objects.bulk_create(Mailbox(user=user) for user in users)
    return users


def fill(*, users: int, seed: int) -> None:
    """Grow the network to that many filler users, each with ten offers and one open request."""
    chance, worlds = np.random.default_rng(seed + users), [load_world("everyday"), load_world("workplace")]
    real = [item.text for item in worlds[0].items] if not Offer.objects.exists() else []
    # Copies of the true answers would outrank them, with no words of their own to be a finding.
    answers = {item for _, item in worlds[0].helpful}
    offer_seeds = encode(
        [item.text for item in worlds[0].items if item.id not in answers] + [i.text for i in worlds[1].items]
    )
    request_seeds = encode([need.text for world in worlds for need in world.needs])
    new = add_users(users - User.objects.filter(display_name="Filler").count())
    with _without_vector_indexes():
        owners = [user for _ in range(OFFERS_PER_USER) for user in new]
        texts = real + [f"Filler note {number}." for number in range(len(owners) - len(real))]
        derived = derive(offer_seeds, len(owners) - len(real), chance)
        add_offers(owners, texts, iter([*encode(real), *derived]))
        add_requests(new, derive(request_seeds, len(new), chance))


def add_offers(owners: Sequence[User], texts: Sequence[str], vectors: Iterator[Vector]) -> None:
    columns = (
        "id, user_id, input_id, position, text, removed, sensitive, withdrawn, vector, encoder, matched, created_at"
    )
    for start in range(0, len(owners), CHUNK):
        with transaction.atomic(), connection.cursor() as cursor:
            inputs = add_inputs(owners[start : start + CHUNK], texts[start : start + CHUNK])
            with cursor.copy(f"COPY network_offer ({columns}) FROM STDIN") as copy:
                for told, vector in zip(inputs, islice(vectors, len(inputs)), strict=True):
                    words = (uuid4(), told.user_id, told.pk, 0, told.text, "[]", False, False)
                    copy.write_row((*words, literal(vector), encoder_name(), True, told.created_at))


def add_inputs(owners: Sequence[User], texts: Sequence[str]) -> list[Input]:
    events = Event.objects.bulk_create(
        Event(kind=Event.Kind.INPUT_TOLD, author=owner, subject=uuid4(), text=text)
        for owner, text in zip(owners, texts, strict=True)
    )
    return Input.objects.bulk_create(
        Input(id=event.subject, user_id=event.author_id, event=event, text=event.text, sharing="auto")
        for event in events
    )


@transaction.atomic
def add_requests(askers: Sequence[User], vectors: Iterator[Vector], *, text: str = "Filler request.") -> list[Request]:
    events, interests, requests, messages = [], [], [], []
    for user, vector in zip(askers, vectors, strict=True):
        about = {"author": user, "subject": (interest_id := uuid4()), "text": text}
        cause, event = Event(kind=Event.Kind.INTEREST_SAVED, **about), Event(kind=Event.Kind.REQUEST_PUBLISHED, **about)
        events += [cause, event]
        interests.append(Interest(id=interest_id, user=user, text=text, sharing="auto", cause=cause))
        request = Request(user=user, interest_id=interest_id, cause=cause, event=event, text=text, matched=True)
        request.vector, request.encoder = vector, encoder_name()
        requests.append(request)
        messages.append(Message(role="request", state="sent", cause=cause.pk, event=event, request=request, **about))
    Event.objects.bulk_create(events, batch_size=CHUNK)
    Interest.objects.bulk_create(interests, batch_size=CHUNK)
    Request.objects.bulk_create(requests, batch_size=CHUNK)
    Message.objects.bulk_create(messages, batch_size=CHUNK)
    return requests


@contextmanager
def _without_vector_indexes() -> Iterator[None]:
    """Building an index once is many times quicker than growing it."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT indexname, indexdef FROM pg_indexes WHERE indexname IN ('offer_nearest', 'request_nearest')"
        )
        indexes = cursor.fetchall()
        for name, _ in indexes:
            cursor.execute(f"DROP INDEX {name}")
        yield
        # A parallel build would need this much shared memory, which containers seldom have.
        cursor.execute("SET maintenance_work_mem = '1GB'; SET max_parallel_maintenance_workers = 0")
        for _, definition in indexes:
            cursor.execute(definition)
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")
    connection.close()
