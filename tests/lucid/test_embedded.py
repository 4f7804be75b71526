import pytest
import redis
from django.conf import settings
from django.core.cache import cache
from django.db import connection

from lucid.celery import app


@pytest.mark.django_db
def test_the_database_has_pgvector_and_knows_unicode():
    with connection.cursor() as cursor:
        cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
        cursor.execute("SELECT '[0,3]'::halfvec <-> '[4,0]', lower('É'), current_setting('listen_addresses')")
        assert cursor.fetchone() == (5, "é", "")


def test_tasks_and_the_cache_reach_the_broker(servers):
    app.send_task("anything")
    cache.set("seen", 1)

    broker = redis.Redis.from_url(settings.LUCID_REDIS_URL)
    assert broker.llen("live") == 1
    assert broker.exists(cache.make_key("seen"))
