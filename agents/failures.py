"""What happens to the mail when a wake fails, meets an outage or loses its worker. None of it is lost."""

from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from agents.brains.protocol import Outage
from agents.claims import WORKER_LOST, Claim, release
from agents.models import Wake
from network.mailboxes import Mailboxes, locked, unread
from network.models import Delivery, Mailbox

STRIKES = 3
PAUSE_AFTER_FAILURE = 1.0
FIRST_BACKOFF = 5
DATABASE_UNAVAILABLE = "database-unavailable"
# That outage can only be recorded once the database is back.
FIRST_BACKOFF_AFTER_DATABASE = 0.5
LONGEST_BACKOFF = 15 * 60
LONGEST_RETRY_AFTER = 24 * 60 * 60


def fail_wake(*, claim: Claim, outcome: str) -> None:
    with locked(claim.user_id) as mailboxes:
        if claim.holds(mailboxes):
            _fail(mailboxes, claim.wake, outcome)


def interrupt_wake(*, claim: Claim, outage: Outage) -> None:
    """The mailbox rests, and then the same horizon is tried again."""
    with locked(claim.user_id) as mailboxes:
        if claim.holds(mailboxes):
            rest = back_off(mailboxes[claim.user_id], outage)
            release(mailboxes, claim.wake, state=Wake.State.INTERRUPTED, outcome=outage.outcome, rest=rest)


def back_off(mailbox: Mailbox, outage: Outage) -> float:
    mailbox.outages += 1
    if outage.retry_after is not None:
        return min(max(outage.retry_after, 1), LONGEST_RETRY_AFTER)
    first = FIRST_BACKOFF_AFTER_DATABASE if outage.outcome == DATABASE_UNAVAILABLE else FIRST_BACKOFF
    return float(min(first * 2 ** min(mailbox.outages - 1, 10), LONGEST_BACKOFF))


def lost_claims() -> list[tuple[UUID, UUID]]:
    """The user and execution id of each claim whose lease has run out or whose worker's connection is gone."""
    return list(_lost().values_list("user", "execution_id"))


def _lost() -> QuerySet[Wake]:
    # A killed worker's connection closes at once, so only a frozen or cut-off one is waited for.
    disconnected = ~Q(backend_pid__in=RawSQL("SELECT pid FROM pg_stat_get_activity(NULL)", []))
    claimed = Wake.objects.filter(state=Wake.State.RUNNING, execution_id=F("user__mailbox__execution_id"))
    return claimed.filter(Q(user__mailbox__lease_expires_at__lte=timezone.now()) | disconnected)


def recover_claim(*, user_id: UUID, execution_id: UUID) -> bool:
    """Release a lost claim. Naming the execution id spares a newer worker's claim."""
    with locked(user_id, skip_locked=True) as mailboxes:
        wake = _lost().filter(user=user_id, execution_id=execution_id).first() if user_id in mailboxes else None
        if wake is None:
            return False
        wake.crashes += 1
        # Mail that kills its worker every time must not hold up the rest for ever.
        if wake.crashes >= STRIKES:
            _fail(mailboxes, wake, WORKER_LOST)
        else:
            release(mailboxes, wake, state=Wake.State.INTERRUPTED, outcome=WORKER_LOST)
        return True


def _fail(mailboxes: Mailboxes, wake: Wake, outcome: str) -> None:
    batch = unread(wake.user_id).filter(pk__in=wake.horizon["deliveries"])
    if len(wake.horizon["deliveries"]) > 1:
        batch.update(alone=True)
        release(mailboxes, wake, state=Wake.State.FAILED, outcome=outcome)
        return
    batch.update(alone=True, failures=F("failures") + 1)
    set_aside = batch.filter(failures__gte=STRIKES).update(
        outcome=Delivery.Outcome.SET_ASIDE, reason=outcome, handled_at=timezone.now()
    )
    release(mailboxes, wake, state=Wake.State.FAILED, outcome=outcome, rest=0 if set_aside else PAUSE_AFTER_FAILURE)
