"""Creating, changing, pausing and deleting triggers. No agent has a tool that leads here."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.conf import settings
from django.shortcuts import get_object_or_404
from django.utils import timezone

from agents.triggers import runs
from agents.triggers.conditions import clean_condition
from agents.triggers.deeds import CHECKS
from agents.triggers.firing import carry_over, catch_up, plan
from agents.triggers.intents import ABOUT_AN_INTEREST, Understanding, candidates, named_interest, understand
from agents.triggers.models import CREATED, Deed, Reader, Trigger
from agents.triggers.schedules import clean_cron, on_the_clock
from agents.triggers.scripts import find_script
from discovery.models import Interest
from network import events
from network.mailboxes import Mailboxes, acting_as
from network.models import Delivery, Event, User
from network.refusals import Conflict, Invalid
from network.texts import clean_key, clean_line, clean_sharing, clean_text

ALL = "all"
MAX_INTENT = 1_000
FURTHEST = timedelta(days=50 * 365)
_EVENT_TYPE = re.compile(r"[A-Za-z0-9][\w.-]*", re.ASCII)

Fields = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class When:
    """One of `cron`, `at` and `event_type`. An `at` without an offset is in the user's time zone."""

    cron: Sequence[str] | None = None
    at: str | None = None
    event_type: str | None = None
    condition: object = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class What:
    """An intent or a script. `does` and `interest_id` overrule what was understood; an empty `does` ends that."""

    intent: str | None = None
    script: str | None = None
    does: str | None = None
    interest_id: str = ""
    sharing: str | None = None


def own_trigger(*, viewer: User, trigger_id: object) -> Trigger:
    return get_object_or_404(Trigger.objects.filter(user=viewer).select_related("interest"), pk=trigger_id)


def create_trigger(*, user: User, name: str, when: When, what: What, key: str = "") -> tuple[Trigger, bool]:
    """Returns the trigger, and whether it is new."""
    name, key = clean_line(name, field="name"), clean_key(key)
    payload = {"digest": hashlib.sha256(ascii((when, what)).encode()).hexdigest()}
    trigger = Trigger(user=user, name=name)

    def made_already() -> Trigger | None:
        earlier = events.first_use(user=user, key=key, kind=CREATED, text=name, payload=payload)
        return own_trigger(viewer=user, trigger_id=earlier.subject) if earlier else None

    # Looked for before the lock too, so that a repeat costs no call to a model.
    if earlier := made_already():
        return earlier, False
    fields = _clean_when(trigger, when) | _clean_what(trigger, what)
    with acting_as(user):
        if earlier := made_already():
            return earlier, False
        if Trigger.objects.filter(user=user).count() >= settings.LUCID_TRIGGERS_PER_USER:
            raise Conflict(f"The limit is {settings.LUCID_TRIGGERS_PER_USER} triggers. Delete one first.")
        user.refresh_from_db(fields=["time_zone"])
        _assign(trigger, fields)
        plan(trigger, timezone.now())
        trigger.save(force_insert=True)
        Event.objects.create(kind=CREATED, author=user, subject=trigger.pk, text=name, payload=payload, key=key)
    return trigger, True


def change_trigger(
    *, trigger: Trigger, name: str | None = None, when: When | None = None, what: What | None = None
) -> Trigger:
    timing = _clean_when(trigger, when) if when else {}
    fields = {} if name is None else {"name": clean_line(name, field="name")}
    fields |= _clean_what(trigger, what) if what else {}
    with _changing(trigger) as (mailboxes, current):
        if any(getattr(current, name) != value for name, value in timing.items()):
            # What came before the change never fires unless it meets the old terms.
            catch_up(mailboxes, current)
            carry_over(mailboxes, current, event_type=timing["event_type"], condition=timing["condition"])
            _assign(current, timing)
            plan(current, timezone.now())
        _assign(current, fields)
        current.save()
    return current


def pause_trigger(*, trigger: Trigger, paused: bool = True) -> Trigger:
    """Nothing is made up for the time that it was paused."""
    with _changing(trigger) as (mailboxes, current):
        if current.paused != paused:
            current.paused = paused
            current.sightings.all().delete()
            runs.call_off(mailboxes, current, current.runs.all(), "You paused the trigger before it ran.")
            plan(current, timezone.now())
            current.save()
    return current


def delete_trigger(*, trigger: Trigger) -> None:
    """Its history goes with it. What its runs made stays."""
    with _changing(trigger) as (mailboxes, current):
        mail = Delivery.objects.filter(event__subject=current.pk)
        mailboxes.close(mail, of=current.user_id, outcome=Delivery.Outcome.WITHDRAWN)
        events.blank(Event.objects.filter(author=current.user_id, subject=current.pk))
        current.delete()


@contextmanager
def _changing(trigger: Trigger) -> Iterator[tuple[Mailboxes, Trigger]]:
    with acting_as(trigger.user) as mailboxes:
        current = Trigger.objects.select_related("user").filter(pk=trigger.pk).first()
        if current is None:
            raise Conflict("This trigger has been deleted.")
        yield mailboxes, current


def _assign(trigger: Trigger, fields: Fields) -> None:
    if fields.get("interest") and not Interest.objects.filter(pk=fields["interest"].pk).exists():
        raise Conflict("The interest has just been deleted.", field="interest_id")
    for name, value in fields.items():
        setattr(trigger, name, value)


def _clean_when(trigger: Trigger, when: When) -> Fields:
    if [when.cron, when.at, when.event_type].count(None) != 2:
        raise Invalid("Give one of cron (a schedule), at (one moment) and on (an event).", field="cron")
    return {
        "cron": [] if when.cron is None else clean_cron(when.cron),
        "at": None if when.at is None else _clean_moment(trigger, when.at),
        "event_type": "" if when.event_type is None else _clean_event_type(trigger.user, when.event_type),
        "condition": clean_condition(when.condition),
    }


def _clean_moment(trigger: Trigger, text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip())
        moment = moment if moment.tzinfo else on_the_clock(moment, ZoneInfo(trigger.user.time_zone))
    except (ValueError, OverflowError):
        raise Invalid("Give a date and a time, such as 2031-05-17T09:00.", field="at") from None
    if moment != trigger.at and not timedelta(0) < moment - timezone.now() < FURTHEST:
        raise Invalid("This can never fire: choose a moment in the next fifty years.", field="at")
    return moment


def _clean_event_type(user: User, text: str) -> str:
    event_type = clean_line(text, field="on")
    if not _EVENT_TYPE.fullmatch(event_type):
        raise Invalid("Give an event type, such as finding-reported or a webhook’s own.", field="on")
    if event_type == "finding" and not user.webhooks.filter(event_type=event_type).exists():
        return Event.Kind.FINDING_REPORTED
    return event_type


def _clean_what(trigger: Trigger, what: What) -> Fields:
    if what.script is not None:
        script = clean_text(what.script, field="path", limit=255)
        if find_script(script) is None:
            raise Invalid("No such script is installed. Only whoever runs this Lucid can install one.", field="path")
        return {"script": script, "intent": "", "deed": "", "reader": "", "interest": None}
    intent = clean_text(trigger.intent if what.intent is None else what.intent, field="intent", limit=MAX_INTENT)
    sharing = trigger.sharing if what.sharing is None else clean_sharing(what.sharing)
    read = _with_interest(trigger.user, _understanding(trigger, intent, what.does), what.interest_id)
    return {"script": "", "intent": intent, "sharing": sharing, **vars(read)}


def _understanding(trigger: Trigger, intent: str, does: str | None) -> Understanding:
    if does:
        if does not in Deed.values:
            raise Invalid(f"Choose one of {', '.join(Deed.values)}.", field="does")
        named = named_interest(intent, candidates(trigger.user)) if does in ABOUT_AN_INTEREST else None
        return Understanding(does, named, Reader.USER)
    is_settled = trigger.reader in (Reader.LOCAL, Reader.MODEL) or (trigger.reader == Reader.USER and does is None)
    if intent == trigger.intent and is_settled and trigger.deed:
        return Understanding(trigger.deed, trigger.interest, trigger.reader)
    return understand(user=trigger.user, intent=intent)


def _with_interest(user: User, read: Understanding, interest_id: str) -> Understanding:
    try:
        chosen = None if interest_id in ("", ALL) else user.interests.get(pk=UUID(interest_id))
    except (ValueError, Interest.DoesNotExist):
        raise Invalid("You have no such interest.", field="interest_id") from None
    if not interest_id or read.deed not in (*CHECKS, Deed.BRIEF):
        return read
    deed = read.deed if read.deed == Deed.BRIEF else Deed.CHECK if chosen else Deed.CHECK_ALL
    return Understanding(deed, chosen, Reader.USER)
