"""Whether Lucid can do its job."""

from datetime import timedelta

from django.core.cache import cache
from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from redis import RedisError

from agents.sweep import HEARTBEAT

# The sweep queues behind other work, which with a hosted model can take minutes.
SWEEP_OVERDUE = timedelta(minutes=5)


def problems() -> list[str]:
    found = []
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        found.append("The database does not answer.")
    try:
        swept = cache.get(HEARTBEAT)
    except RedisError:
        return [*found, "The broker does not answer."]
    if swept is None or timezone.now() - swept > SWEEP_OVERDUE:
        found.append("No sweep has run lately, so Beat or the workers are not running.")
    return found


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    found = problems()
    return JsonResponse({"ok": not found, "problems": found}, status=503 if found else 200)
