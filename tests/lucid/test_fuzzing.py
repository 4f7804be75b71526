"""Schemathesis against the OpenAPI schema: whatever is sent, the answer is never a 500."""

import socket

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from django.db import connections, transaction
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode

from network.tokens import issue_token
from tests.cast import api
from tests.plants import plant_everything

quick = settings(
    max_examples=5, deadline=None, database=None, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
)


@pytest.fixture
def schema(db, settings, monkeypatch):
    def no_such_host(*arguments, **options):
        raise socket.gaierror("Generated addresses lead nowhere.")

    settings.LUCID_WRITES_PER_MINUTE = 10**6
    monkeypatch.setattr(socket, "getaddrinfo", no_such_host)
    # The end of a request would close the connection that holds this test's transaction.
    monkeypatch.setattr(connections["default"], "close_if_unusable_or_obsolete", lambda: None)
    return schemathesis.openapi.from_wsgi("/api/v1/schema/?format=json", get_wsgi_application())


def undone(send):
    with transaction.atomic():
        response = send()
        transaction.set_rollback(True)
    return response


def real_id(client, operation, ids):
    """One of the owner's that this route knows, so that generated bodies get past the 404."""
    for one in ids:
        path = operation.path.format_map(dict.fromkeys((p.name for p in operation.path_parameters), one))
        if undone(lambda path=path: client.generic(operation.method.upper(), path)).status_code != 404:
            return one
    return None


def test_no_generated_request_is_answered_with_a_server_error(schema, owner, peer):
    ids, client = plant_everything(owner, peer), api(owner)
    headers = {"Authorization": f"Bearer {issue_token(user=owner, name='Fuzzing')}"}
    statuses, errors = set(), []
    for operation in (result.ok() for result in schema.get_all_operations()):
        known = real_id(client, operation, ids) if operation.path_parameters else None
        fixed = {"path_parameters": {p.name: known for p in operation.path_parameters}} if known else {}
        modes = list(GenerationMode) if operation.body else [GenerationMode.POSITIVE]

        def attempt(case):
            status = undone(lambda: case.call(headers=headers)).status_code
            statuses.add(status)
            if status >= 500:
                errors.append((case.method, case.path, case.query, case.body))

        for mode in modes:
            seed(2026)(quick(given(case=operation.as_strategy(generation_mode=mode, **fixed))(attempt)))()
    assert errors == []
    assert {200, 201, 400} <= statuses
