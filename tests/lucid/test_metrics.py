from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from agents.models import Spending, Wake
from lucid.heartbeats import leave_heartbeat
from network.models import Mailbox
from tests.cast import tell


def test_metrics_are_off_without_a_token_and_need_it(client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.LUCID_METRICS_TOKEN = "token"
    assert client.get("/metrics", headers={"Authorization": "Bearer tökén"}).status_code == 401


def test_metrics_tell_the_backlog_the_latest_wakes_and_who_is_silent(client, settings, owner):
    settings.LUCID_METRICS_TOKEN, now = "token", timezone.now()
    tell(owner)
    Mailbox.objects.update(due_at=now - timedelta(minutes=10))
    for when, tokens in ((now - timedelta(days=1), 5), (now, 7)):
        Spending.objects.create(user=owner, day=when.date(), tokens=tokens)
        Wake.objects.create(
            user=owner, state="failed", outcome="bad-key", execution_id=uuid4(), horizon={}, started_at=when
        )
    leave_heartbeat("worker")

    text = client.get("/metrics", headers={"Authorization": "Bearer token"}).text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    read = {" ".join([one.name.removeprefix("lucid_"), *one.labels.values()]): one.value for one in samples}

    names = ("due_mailboxes", "unread_deliveries", "recent_wakes bad-key failed", "tokens_today", "broker_up")
    assert [read[name] for name in names] == [1, 1, 1, 7, 1]
    assert read["oldest_due_seconds"] == pytest.approx(600, abs=60)
    assert read["heartbeat_age_seconds worker"] < 60 < read["heartbeat_age_seconds beat"]
