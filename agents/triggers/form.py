"""The form's common cases, which need no cron: read from what was sent, and worked back from a trigger."""

import calendar
import re
from datetime import time
from typing import Any
from zoneinfo import ZoneInfo

from django.http import QueryDict

from agents.triggers.conditions import as_lines, read_lines
from agents.triggers.intents import candidates
from agents.triggers.managing import ALL, What, When
from agents.triggers.models import Deed, Reader, Trigger
from agents.triggers.scripts import installed_scripts
from agents.triggers.sources import BUILT_IN
from network.models import Event, User
from network.pages.sharing import FOR_INPUTS
from network.refusals import Invalid

STARTS = [
    ("weekly", "Every week"),
    ("daily", "Every day"),
    ("weekdays", "Monday to Friday"),
    ("monthly", "Every month"),
    ("hourly", "Every hour"),
    ("once", "Once"),
    ("event", "When something happens"),
    ("cron", "By cron expressions"),
]
WEEKDAYS = [(str((number + 1) % 7), name) for number, name in enumerate(calendar.day_name)]
DAYS = [*((str(day), str(day)) for day in range(1, 29)), ("L", "The last")]
_CRON = {
    "hourly": "0 * * * *",
    "daily": "{minute} {hour} * * *",
    "weekdays": "{minute} {hour} * * 1-5",
    "weekly": "{minute} {hour} * * {weekday}",
    "monthly": "{minute} {hour} {day} * *",
}
_PARTS = {"minute": r"\d\d?", "hour": r"\d\d?", "weekday": "[0-6]", "day": "[1-9]|1[0-9]|2[0-8]|L"}
BLANK = {"starts": "weekly", "weekday": "1", "day": "1", "time": "09:00", "on": Event.Kind.FINDING_REPORTED}


def read_when(sent: QueryDict) -> When:
    starts = sent.get("starts", "")
    if starts == "event":
        return When(event_type=sent.get("on", ""), condition=read_lines(sent.get("condition", "")))
    if starts == "once":
        return When(at=sent.get("at", ""))
    if starts == "cron":
        return When(cron=[line for line in sent.get("cron", "").splitlines() if line.strip()])
    if starts not in _CRON:
        raise Invalid("Choose when it runs.", field="starts")
    try:
        clock = time() if starts == "hourly" else time.fromisoformat(sent.get("time", "").zfill(5))
    except ValueError:
        raise Invalid("Give a time of day, such as 09:00.", field="time") from None
    days = {"weekday": sent.get("weekday", ""), "day": sent.get("day", "")}
    return When(cron=[_CRON[starts].format(minute=clock.minute, hour=clock.hour, **days)])


def read_what(sent: QueryDict) -> What:
    if script := sent.get("path"):
        return What(script=script)
    return What(
        intent=sent.get("intent", ""),
        does=sent.get("does", ""),
        interest_id=sent.get("interest_id", ""),
        sharing=sent.get("sharing"),
    )


def values_of(trigger: Trigger) -> dict[str, str]:
    chosen = trigger.reader == Reader.USER
    return BLANK | {
        "name": trigger.name,
        "intent": trigger.intent,
        "path": trigger.script,
        "does": trigger.deed if chosen else "",
        "interest_id": str(trigger.interest_id or (ALL if trigger.deed == Deed.BRIEF else "")) if chosen else "",
        "sharing": trigger.sharing,
        "cron": "\n".join(trigger.cron),
        **_when_of(trigger),
    }


def choices_for(user: User, trigger: Trigger | None = None) -> dict[str, Any]:
    """A trigger's own event type, interest and script stay on offer, so that saving never changes them unasked."""
    events = {kind: words.capitalize() for kind, words in BUILT_IN.items()}
    for event_type, name in user.webhooks.order_by("name").values_list("event_type", "name"):
        events.setdefault(event_type, f"The webhook “{name}” is called")
    interests = candidates(user)
    scripts = installed_scripts()
    if trigger:
        events |= {trigger.event_type: trigger.event_type} if trigger.event_type not in (*events, "") else {}
        interests += [trigger.interest] if trigger.interest and trigger.interest not in interests else []
        scripts += [trigger.script] if trigger.script not in (*scripts, "") else []
    return {
        "starts": STARTS,
        "weekdays": WEEKDAYS,
        "days": DAYS,
        "events": list(events.items()),
        "deeds": [("", "As my words say"), *((deed, label.capitalize()) for deed, label in Deed.choices)],
        "interests": [
            ("", "As my words say"),
            (ALL, "All of them"),
            *((str(one.pk), one.text[:70]) for one in interests),
        ],
        "scripts": [("", "None"), *((name, name) for name in scripts)] if scripts else [],
        "sharing": FOR_INPUTS,
    }


def _when_of(trigger: Trigger) -> dict[str, str]:
    if trigger.event_type:
        return {"starts": "event", "on": trigger.event_type, "condition": "\n".join(as_lines(trigger.condition))}
    if trigger.at:
        local = trigger.at.astimezone(ZoneInfo(trigger.user.time_zone)).replace(tzinfo=None)
        return {"starts": "once", "at": local.isoformat(timespec="minutes")}
    groups = {name: f"(?P<{name}>{pattern})" for name, pattern in _PARTS.items()}
    for starts, template in _CRON.items():
        if match := re.fullmatch(template.replace("*", r"\*").format(**groups), "\n".join(trigger.cron)):
            parts = {"hour": "9", "minute": "0"} | match.groupdict()
            return parts | {"starts": starts, "time": f"{parts['hour']:0>2}:{parts['minute']:0>2}"}
    return {"starts": "cron"}
