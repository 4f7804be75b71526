from typing import Any

import redis
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from lucid.embedded.beside import unreachable_database


class Command(BaseCommand):
    help = "Fail unless PostgreSQL and the broker answer and the schema is up to date."

    def handle(self, **options: Any) -> None:
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            raise CommandError(unreachable_database(error)) from error
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            raise CommandError("The database's schema is older than this Lucid; back it up and run `lucid migrate`.")
        try:
            with redis.Redis.from_url(settings.LUCID_REDIS_URL, socket_connect_timeout=5, socket_timeout=5) as broker:
                broker.ping()
        except (redis.RedisError, ValueError) as error:
            raise CommandError(
                f"Cannot reach Redis ({str(error).rstrip('.')}); check LUCID_REDIS_URL and that the server is running."
            ) from error
