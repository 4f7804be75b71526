import json
import logging

import pytest
from celery import shared_task
from django.test import Client

from lucid.logs import JsonFormatter, TextFormatter
from network.sign_in.views import entering
from tests.plants import SECRET


def fail(text):
    raise ValueError(f"Cannot read {text}")


@pytest.mark.parametrize("formatter", [JsonFormatter(), TextFormatter()])
def test_logs_say_what_failed_and_where_but_quote_nothing(db, caplog, monkeypatch, formatter):
    monkeypatch.setattr(entering, "find_sign_in_link", fail)
    browser = Client(raise_request_exception=False, enforce_csrf_checks=True)
    browser.get(f"/sign-in/{SECRET}/?q={SECRET}")
    browser.post(f"/join/{SECRET}/")
    browser.get("/", headers={"Host": SECRET})
    shared_task(name="tests.fail")(fail).apply([SECRET])
    logging.getLogger("library").warning("Could not fetch %s after %d tries", SECRET, 3)

    lines = [formatter.format(record) for record in caplog.records]

    assert SECRET in caplog.text
    assert SECRET not in "".join(lines)
    assert all(words in lines[0] for words in ("/sign-in/<str:secret>/", "500", "ValueError", "in fail"))
    assert all(words in lines[-2] for words in ("tests.fail", "ValueError"))
    assert "after 3 tries" in lines[-1]
    if isinstance(formatter, JsonFormatter):
        assert json.loads(lines[0])["error"] == ["ValueError"]
