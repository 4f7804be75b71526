"""Prepared SQL for the statements that every wake runs.

Building one in the ORM, and planning it in PostgreSQL, each take longer than running it.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, Generic, TypeVar

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import AutoField, Model

from network.vectors import VectorField, from_bytes

M = TypeVar("M", bound=Model)


def run(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    database = connections[DEFAULT_DB_ALIAS]
    database.close_if_health_check_failed()
    database.ensure_connection()
    # Django's own cursors write the values into the text, and so cannot be prepared. One that is kept for its
    # statement also keeps its adapters.
    cursors = vars(database.connection).setdefault("lucid_cursors", {})
    if (cursor := cursors.get(statement)) is None:
        with database.wrap_database_errors:
            cursor = cursors[statement] = psycopg.Cursor(database.connection)
    wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
    wrap(cursor).execute(statement, values)
    return cursor.fetchall() if cursor.pgresult.nfields else []


class Columns(Generic[M]):
    """A model's columns, to put in a SELECT, and the way back from their values to an instance."""

    def __init__(self, model: type[M], alias: str, *, only: Sequence[str] = ()) -> None:
        fields = [field for field in model._meta.concrete_fields if not only or field.attname in only]
        self._model, self._names = model, [field.attname for field in fields]
        self._readers: dict[int, Callable[..., Any]] = {}
        selected = [f'{alias}."{field.column}"' for field in fields]
        for place, field in enumerate(fields):
            if isinstance(field, VectorField):
                selected[place], self._readers[place] = f"halfvec_send({selected[place]})", from_bytes
            elif hasattr(field, "from_db_value"):
                self._readers[place] = partial(field.from_db_value, expression=None, connection=None)
        self._sql = ", ".join(selected)

    def __str__(self) -> str:
        return self._sql

    def __len__(self) -> int:
        return len(self._names)

    def read(self, row: Sequence[Any], *, after: int = 0) -> M:
        values = list(row[after : after + len(self._names)])
        for place, reader in self._readers.items():
            values[place] = reader(values[place])
        return self._model.from_db(DEFAULT_DB_ALIAS, self._names, values)


def insert(row: Model) -> None:
    """Like `save(force_insert=True)`, but that an id which the database chooses is not read back."""
    statement, fields = _insertion(type(row))
    database = connections[DEFAULT_DB_ALIAS]
    run(statement, *(field.get_db_prep_save(getattr(row, field.attname), database) for field in fields))
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


@cache
def _insertion(model: type[Model]) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if not isinstance(field, AutoField)]
    names = ", ".join(f'"{field.column}"' for field in fields)
    return f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({', '.join(['%s'] * len(fields))})", fields
