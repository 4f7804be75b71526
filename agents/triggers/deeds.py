"""What an understood intent does. Each deed runs in a wake's settlement, and returns a sentence for the history."""

from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from agents.triggers.intents import stated_period
from agents.triggers.models import Deed, Run, Trigger
from discovery.artifacts.briefs import write_brief
from discovery.interests import CAUSES, open_check
from discovery.models import Interest
from discovery.notifications.notices import notify
from network.inputs import add_input
from network.mailboxes import Mailboxes
from network.models import Event, Sharing

FIRST_BRIEF = timedelta(days=7)
CHECKS = (Deed.CHECK, Deed.CHECK_ALL)
NO_REQUEST_FROM_A_FINDING = "A finding never starts a new request, or two agents could keep each other busy for ever."


class Pointless(Exception):
    """There is nothing to do this time. Its text is for the user."""


def obstacle(trigger: Trigger) -> str:
    """Why the intent, as it was understood, can never be carried out."""
    if not trigger.deed:
        return "Your agent did not understand this as something that it can do. Reword it, or choose what it means."
    if trigger.deed in CHECKS and trigger.event_type == Event.Kind.FINDING_REPORTED:
        return NO_REQUEST_FROM_A_FINDING
    if trigger.deed == Deed.CHECK and not trigger.interest_id:
        return "Your agent does not know which interest you mean. Choose one."
    if trigger.deed == Deed.KEEP and not trigger.event_type:
        return "A schedule brings no event to keep. Start it on an event, or have it do something else."
    return ""


def carry_out(mailboxes: Mailboxes, run: Run) -> str:
    if reason := obstacle(run.trigger):
        raise Pointless(reason)
    return _DEEDS[run.trigger.deed](mailboxes, run)


def notice_key(run: Run) -> str:
    return f"trigger-run:{run.pk}"


def _check(mailboxes: Mailboxes, run: Run) -> str:
    if run.from_peer:
        raise Pointless(NO_REQUEST_FROM_A_FINDING)
    user = run.trigger.user
    askable = user.interests.filter(state=Interest.State.OPEN).exclude(sharing=Sharing.NEVER)
    interests = [one for one in askable if run.trigger.deed == Deed.CHECK_ALL or one.pk == run.trigger.interest_id]
    if not interests:
        raise Pointless("There was nothing to ask about: an interest must be open, and not kept to yourself.")
    today = user.events.filter(kind__in=CAUSES, created_at__gt=timezone.now() - timedelta(days=1)).count()
    if today + len(interests) > settings.LUCID_REQUESTS_PER_DAY // 2:
        raise Pointless("Half of the day’s requests are used. The rest are kept for you.")
    for interest in interests:
        open_check(mailboxes, interest=interest)
    return "Started asking around again."


def _keep(mailboxes: Mailboxes, run: Run) -> str:
    trigger, source = run.trigger, run.source
    if source is None:
        raise Pointless("There was no event to keep.")
    # A webhook's event has only a summary. All of its words are in the input that it is about.
    told = trigger.user.inputs.filter(pk=source.subject).first() if source.subject else None
    # A peer's words are passed on only by a person's approval each time, so no two agents can echo each other.
    sharing = Sharing.ASK if run.from_peer and trigger.sharing == Sharing.AUTO else trigger.sharing
    add_input(mailboxes, user=trigger.user, text=(told or source).text, sharing=sharing, origin="trigger")
    return "Kept it among what you have told your agent."


def _brief(mailboxes: Mailboxes, run: Run) -> str:
    trigger, now = run.trigger, timezone.now()
    done = trigger.runs.filter(outcome=Run.Outcome.DONE).order_by("-created_at")
    last = done.values_list("created_at", flat=True).first()
    period = stated_period(trigger.intent)
    # It reaches back at least to the last brief, so that a missed run leaves no finding out.
    since = min(now - period, last or now) if period else last or now - FIRST_BRIEF
    if write_brief(user=trigger.user, since=since, interest=trigger.interest) is None:
        raise Pointless("Nothing was asked or found in that time, so there was no brief to write.")
    return "Wrote a brief, which is among your files."


def _notify(mailboxes: Mailboxes, run: Run) -> str:
    trigger, source = run.trigger, run.source
    notify(
        user=trigger.user,
        text=f"{trigger.name}: {source.text if source else trigger.intent}",
        key=notice_key(run),
        interest_id=source.subject if source and source.kind == Event.Kind.FINDING_REPORTED else None,
    )
    return "Notified you."


_DEEDS: dict[str, Callable[[Mailboxes, Run], str]] = {
    Deed.CHECK: _check,
    Deed.CHECK_ALL: _check,
    Deed.KEEP: _keep,
    Deed.BRIEF: _brief,
    Deed.NOTIFY: _notify,
}
