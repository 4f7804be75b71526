"""Prometheus metrics. They are read from the servers at each scrape, so every web process gives the same."""

import hmac
from collections.abc import Callable, Iterator
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe
from kombu.exceptions import OperationalError as BrokerError
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector
from redis import RedisError

from lucid import backlog, heartbeats
from network import queue
from network.tokens import digest

RECENT = timedelta(minutes=5)


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.LUCID_METRICS_TOKEN:
        raise Http404
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(digest(token), digest(settings.LUCID_METRICS_TOKEN)):
        words = "Send LUCID_METRICS_TOKEN as a bearer token.\n"
        return HttpResponse(words, "text/plain", status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(Servers()), CONTENT_TYPE_PLAIN_0_0_4)


class Servers(Collector):
    def collect(self) -> Iterator[Gauge]:
        yield from _if_up("database", _database)
        yield from _if_up("broker", _broker)


def _if_up(server: str, read: Callable[[], Iterator[Gauge]]) -> list[Gauge]:
    try:
        gauges = list(read())
    except (OperationalError, InterfaceError, RedisError, BrokerError):
        gauges = []
    return [Gauge(f"lucid_{server}_up", f"Whether the {server} answers.", bool(gauges)), *gauges]


def _database() -> Iterator[Gauge]:
    waiting = backlog.describe_backlog()
    yield Gauge("lucid_due_mailboxes", "Mailboxes that are due for a wake.", waiting.due_mailboxes)
    yield Gauge("lucid_oldest_due_seconds", "How long the oldest of them has been due.", waiting.oldest_due_seconds)
    yield Gauge("lucid_unread_deliveries", "Deliveries without an outcome, due or not.", waiting.unread_deliveries)
    yield Gauge("lucid_set_aside_deliveries", "Deliveries that wait for a retry.", waiting.set_aside_deliveries)
    yield Gauge("lucid_unmatched", "Requests and offers that wait to be matched.", waiting.unmatched)
    yield Gauge("lucid_paused", "Whether every agent is paused.", waiting.paused)
    yield Gauge("lucid_tokens_today", "A hosted model's tokens since midnight UTC.", backlog.tokens_today())
    wakes = Gauge("lucid_recent_wakes", "Wakes started in the last five minutes.", labels=["state", "outcome"])
    for state, outcome, count in backlog.wake_outcomes(since=timezone.now() - RECENT):
        wakes.add_metric([state, outcome], count)
    yield wakes


def _broker() -> Iterator[Gauge]:
    ages = Gauge("lucid_heartbeat_age_seconds", "Time since each was last heard from.", labels=["of"])
    for name, seconds in heartbeats.ages().items():
        ages.add_metric([name], seconds)
    yield ages
    tasks = Gauge("lucid_queued_tasks", "Tasks waiting for a worker.", labels=["queue"])
    for name in (queue.LIVE, queue.BULK):
        tasks.add_metric([name], queue.waiting_tasks(name))
    yield tasks
