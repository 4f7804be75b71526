"""Sends tasks by name, after commit. A task only hurries work along: if it is lost, the sweep finds the work."""

import logging
from functools import partial
from typing import Any

from celery import current_app
from django.db import transaction
from kombu.exceptions import OperationalError
from redis import RedisError

logger = logging.getLogger(__name__)

LIVE = "live"
BULK = "bulk"


def send_after_commit(task: str, *args: Any, queue: str = LIVE, countdown: float = 0) -> None:
    transaction.on_commit(partial(_send, task, args, queue, countdown))


def _send(task: str, args: tuple[Any, ...], queue: str, countdown: float) -> None:
    send = partial(
        current_app.send_task,
        task,
        args,
        queue=queue,
        countdown=countdown if countdown > 0 else None,
        ignore_result=True,
    )
    try:
        try:
            send()
        except AttributeError:  # So kombu fails on a pooled channel that it closed while the broker was away.
            with current_app.connection_for_write() as connection:
                send(connection=connection)
    except (OperationalError, RedisError, OSError):
        logger.warning("The broker did not take %s; the sweep will find the work.", task)


def waiting_tasks(queue: str) -> int:
    with current_app.connection_for_write() as connection:
        return int(connection.default_channel.queue_declare(queue).message_count)  # type: ignore[attr-defined]
