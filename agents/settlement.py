"""Commits all that a wake staged, in one transaction, if the wake still holds its claim."""

from django.utils import timezone

from agents.brains.protocol import Outage
from agents.claims import Claim, release
from agents.communication.effects import Handled, Settling, Staging
from agents.failures import back_off
from agents.models import Wake
from network import statements
from network.mailboxes import locked
from network.models import Delivery

_AS_THINGS_STAND = """
    SELECT EXISTS (SELECT FROM agents_globalpause),
        ARRAY(SELECT id FROM network_delivery WHERE id = ANY(%s) AND outcome = 'unread')
"""
_HANDLED = "UPDATE network_delivery SET outcome = %s, reason = %s, handled_at = %s, parked = false WHERE id = ANY(%s)"


def settle_wake(*, claim: Claim, staging: Staging, outage: Outage | None = None) -> bool:
    """An effect that the world has overtaken is dropped, and its mail stays unread.

    The follow-up wake then looks at that mail as things now stand, so there is one place that decides about it.
    """
    peers = {peer for effect in staging.effects for peer in effect.peers}
    quiet = all(isinstance(effect, Handled) for effect in staging.effects)
    with locked(claim.user_id, *peers, repeatable=quiet) as mailboxes:
        if not claim.holds(mailboxes):
            return False
        everyone_paused, still_unread = statements.run(_AS_THINGS_STAND, claim.horizon.deliveries)[0]
        if everyone_paused:
            release(mailboxes, claim.wake, state=Wake.State.CANCELLED, outcome="paused")
            return False
        waiting = set(still_unread)
        settling = Settling(mailboxes, claim.user_id, staging)
        overtaken = set(claim.horizon.deliveries) - waiting
        for effect in staging.effects:
            if overtaken.intersection(effect.deliveries) or not effect.apply(settling):
                overtaken.update(effect.deliveries)
        _store_outcomes(settling, waiting)
        mailbox = mailboxes[claim.user_id]
        if outage:
            release(
                mailboxes, claim.wake, state=Wake.State.SETTLED, outcome=outage.outcome, rest=back_off(mailbox, outage)
            )
        else:
            mailbox.outages = 0
            release(mailboxes, claim.wake, state=Wake.State.SETTLED)
        return True


def _store_outcomes(settling: Settling, waiting: set[int]) -> None:
    now = timezone.now()
    for (outcome, reason), ids in settling.outcomes.items():
        statements.run(_HANDLED, outcome, reason, now, ids)
    left = waiting.difference(*settling.outcomes.values(), settling.parked)
    if left:
        Delivery.objects.filter(pk__in=left).update(due_at=now, parked=False, reason="")
