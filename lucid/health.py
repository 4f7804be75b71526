"""Whether Lucid can do its job."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from redis import RedisError

from lucid import heartbeats

# The sweep queues behind other work, which with a hosted model can take minutes.
SWEEP_OVERDUE = 5 * 60
SILENCE = 30


def silent(ages: dict[str, float]) -> list[str]:
    """Which of "beat" and "worker" have missed several heartbeats."""
    patience = {"beat": max(SILENCE, 3 * settings.LUCID_SWEEP_SECONDS), "worker": SILENCE}
    return [name for name, seconds in patience.items() if ages[name] > seconds]


def problems() -> list[str]:
    found = []
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        found.append("The database does not answer.")
    try:
        ages = heartbeats.ages()
    except RedisError:
        return [*found, "The broker does not answer."]
    if ages["sweep"] > SWEEP_OVERDUE:
        causes = {"beat": "Beat is not running.", "worker": "No worker is running."}
        found += [causes[name] for name in silent(ages)] or ["No sweep has finished lately."]
    return found


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    found = problems()
    response = JsonResponse({"ok": not found, "problems": found}, status=503 if found else 200)
    # Every start polls this until it is well, and Django would log each "not yet" as an error.
    vars(response)["_has_been_logged"] = True
    return response
