"""Fetching and encoding each run in short pieces on one worker at a time, so that the others stay free for people."""

from collections.abc import Callable
from zlib import crc32

from celery import shared_task
from django.core.cache import cache
from django.db import connection

from network import queue
from network.feeds import entries, fetching, subscriptions

RESEND_SECONDS = 60


@shared_task(name="feeds.sweep")
def sweep() -> None:
    if fetching.due_feeds().exists():
        _send("feeds.fetch")
    if entries.unencoded_entries().exists():
        _send("feeds.encode")


@shared_task(name="feeds.fetch")
def fetch() -> None:
    _run_alone("feeds.fetch", fetching.fetch_due_feeds)


@shared_task(name="feeds.encode")
def encode() -> None:
    _run_alone("feeds.encode", entries.encode_entries)


@shared_task(name="feeds.prune")
def prune() -> None:
    subscriptions.remove_abandoned_feeds()
    entries.prune_entries()


def _send(task: str) -> None:
    if cache.add(f"queued:{task}", True, RESEND_SECONDS):
        queue.send_after_commit(task, queue=queue.BULK)


def _run_alone(task: str, piece: Callable[[], int]) -> None:
    """The lock is the connection's, so a worker that dies lets go of it."""
    cache.delete(f"queued:{task}")
    lock = [crc32(task.encode())]
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", lock)
        if cursor.fetchone() != (True,):
            return
        try:
            done = piece()
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", lock)
    if done:
        _send(task)
