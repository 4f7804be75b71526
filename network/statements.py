"""Plain SQL for the statements that every wake runs. The ORM takes longer to build one than PostgreSQL to answer it."""

from typing import Any

from django.db import connection


def run(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return list(cursor.fetchall()) if cursor.cursor.pgresult.nfields else []
