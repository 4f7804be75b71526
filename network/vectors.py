"""How vectors are stored and searched. They are unit length, so the inner product is the cosine."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from django.db import connection, models, transaction
from pgvector.django import HalfVectorField, HnswIndex

from network.encoder import DIMENSIONS, Vector

# How widely the index looks. Among 100,000 offers, 200 misses the benchmark's target for finding the nearest.
EF_SEARCH = 400


class VectorField(HalfVectorField):
    """Half precision in the database, and the encoder's own arrays in Python."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{**kwargs, "dimensions": DIMENSIONS})

    def from_db_value(self, value: str | None, expression: object, connection: object) -> Any:
        return None if value is None else np.fromstring(value[1:-1], dtype=np.float32, sep=",")

    def get_prep_value(self, value: Vector | None) -> str | None:
        return None if value is None else literal(value)


def literal(vector: Vector) -> str:
    # Five digits are more than half precision keeps.
    return "[" + ",".join(map("{:.5g}".format, vector.tolist())) + "]"


def from_bytes(sent: bytes | None) -> Vector | None:
    """Reads what `halfvec_send` gives: two 16-bit counts, and then the numbers."""
    return None if sent is None else np.frombuffer(sent, dtype=">f2", offset=4).astype(np.float32)


def vector_index(name: str) -> models.Index:
    index: models.Index = HnswIndex(name=name, fields=["vector"], opclasses=["halfvec_ip_ops"])
    return index


@contextmanager
def searching() -> Iterator[Any]:
    """A cursor whose index scans go on until the filter has let enough rows through."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"SET LOCAL hnsw.ef_search = {EF_SEARCH}; SET LOCAL hnsw.iterative_scan = relaxed_order")
        yield cursor
