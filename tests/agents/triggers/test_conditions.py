import pytest

from agents.triggers.conditions import as_lines, clean_condition, holds, read_lines
from network.refusals import Invalid

EVENT = {
    "type": "github",
    "headers": {"X-GitHub-Event": "issues"},
    "payload": {"action": "opened", "number": 5, "draft": False, "labels": [{"name": "bug"}, {"name": "Urgent fix"}]},
}


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("", True),
        ("payload.action = opened\r\n\r\nheaders.x-github-event==issues", True),
        ("payload.action = opened\nheaders.X-GitHub-Event = push", False),
        ("payload.Action = opened", False),
        ('payload.action = ["closed", "opened"]', True),
        ("payload.action != opened", False),
        ("payload.number = 5\npayload.draft = false", True),
        ("payload.labels.name = bug", True),
        ("payload.labels.1.name = bug", False),
        ("payload.labels.name contains urgent", True),
        ("payload.draft exists\npayload.action.deeper is missing\npayload.labels.7 is missing", True),
        ('payload.nothing = ""', False),
    ],
)
def test_a_condition_is_tried_and_survives_the_form(lines, expected):
    condition = clean_condition(read_lines(lines))
    assert holds(condition, EVENT) is expected
    assert read_lines("\n".join(as_lines(condition))) == condition


@pytest.mark.parametrize(
    "condition",
    [
        "payload.action",
        {"action": "opened"},
        {"payload..a": 1},
        {"payload": {"action": "opened"}},
        {"payload.a": None},
        {"payload.a": []},
        {"payload.a": "\0"},
        {"payload.a": float("nan")},
    ],
)
def test_a_condition_that_means_nothing_is_refused(condition):
    with pytest.raises(Invalid):
        clean_condition(condition)
