"""The Celery app."""

import gc
import os
import threading
from typing import Any

from celery import Celery
from celery.signals import task_postrun, worker_init, worker_process_init
from django.conf import settings
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lucid.settings")

app = Celery("lucid")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
app.autodiscover_tasks()


@worker_init.connect
def freeze_imports(**_: Any) -> None:
    """The collector then leaves them alone, so their memory stays shared between the forked processes."""
    gc.freeze()


@worker_process_init.connect
def prepare_worker(**_: Any) -> None:
    connection_created.connect(_set_up_connection)
    task_postrun.connect(_drop_broken_connection)
    # Celery gives a new process only seconds to start, and the first wake should not wait for the models.
    threading.Thread(target=_load_models, daemon=True).start()


def _drop_broken_connection(**_: Any) -> None:
    """Celery keeps a connection for many tasks without looking at it, so a database restart would fail them all."""
    for database in connections.all(initialized_only=True):
        if database.errors_occurred:
            database.close()


def _set_up_connection(connection: BaseDatabaseWrapper, **_: Any) -> None:
    with connection.cursor() as cursor:
        # Left to choose, PostgreSQL plans a prepared statement anew whenever it takes an array or a limit.
        cursor.execute("SET plan_cache_mode = force_generic_plan")
        # A worker that freezes inside a transaction would otherwise hold its mailboxes for ever.
        cursor.execute(f"SET idle_in_transaction_session_timeout = {int(settings.LUCID_LEASE_SECONDS * 1000)}")


def _load_models() -> None:
    from agents.brains.local import load_reference
    from network.disclosure import minimise
    from network.encoder import encode

    encode([minimise(["Ask Maria, as I have been unwell."], purpose="offer")[0].text])
    if settings.LUCID_BRAIN == "local":
        load_reference()
