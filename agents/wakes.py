"""One wake from start to finish: claim, run the steps outside any transaction, settle."""

import logging
import threading
import traceback
from uuid import UUID

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

from agents import budgets
from agents.brains.protocol import Brain, BrainError, Outage, WakeSpent
from agents.claims import Claim, claim_wake, keeping_lease
from agents.communication.effects import Staging
from agents.failures import DATABASE_UNAVAILABLE, fail_wake, interrupt_wake
from agents.settlement import settle_wake
from agents.steps.context import Context
from agents.steps.plan import plan_steps
from network.encoder import ModelUnavailableError

logger = logging.getLogger(__name__)

# A statement that timed out or is too large will be so again, however long the wake rests.
THE_MAILS_FAULT = ("57014", "54000", "54001")


def run_wake(*, user_id: UUID, brain: Brain | None = None) -> bool:
    """Returns whether there was a wake to run."""
    claim = claim_wake(user_id=user_id)
    if claim:
        work(claim=claim, brain=brain)
    return claim is not None


def work(*, claim: Claim, brain: Brain | None = None) -> None:
    try:
        with keeping_lease(claim) as lost:
            staging, outage = think(claim=claim, brain=brain or make_brain(claim.user_id), lost=lost)
            settle_wake(claim=claim, staging=staging, outage=outage)
    except Outage as outage:
        interrupt_wake(claim=claim, outage=outage)
    except ModelUnavailableError:
        interrupt_wake(claim=claim, outage=Outage("encoder-unavailable"))
    except (OperationalError, InterfaceError) as error:
        connection.close()
        # If the database is still away these raise too, and the sweep sees to the rest.
        if getattr(error.__cause__, "sqlstate", None) in THE_MAILS_FAULT:
            fail_wake(claim=claim, outcome="database-limit")
        else:
            interrupt_wake(claim=claim, outage=Outage(DATABASE_UNAVAILABLE))
    except BrainError as error:
        fail_wake(claim=claim, outcome=error.outcome)
    except Exception as error:
        # An exception's message may quote someone's words, so only its type and its place are logged.
        where = "".join(traceback.format_tb(error.__traceback__))
        logger.error("Wake %s failed with %s:\n%s", claim.wake.pk, type(error).__name__, where)
        fail_wake(claim=claim, outcome=type(error).__name__)


def think(*, claim: Claim, brain: Brain, lost: threading.Event | None = None) -> tuple[Staging, Outage | None]:
    """Run the steps, and return what they staged. An outage after a finished step does not waste that step."""
    context = Context(claim, brain)
    staging, wake = context.staging, claim.wake
    try:
        for name, step in plan_steps(context):
            if lost and lost.is_set():
                break
            before = len(staging.effects)
            try:
                outcome = step()
            except (Outage, WakeSpent) as stop:
                del staging.effects[before:]
                if not wake.steps:
                    raise stop if isinstance(stop, Outage) else BrainError("wake-spent") from None
                return staging, stop if isinstance(stop, Outage) else None
            except BrainError as error:
                wake.steps.append({"step": name, "outcome": error.outcome})
                raise
            wake.steps.append({"step": name, "outcome": outcome})
        return staging, None
    finally:
        wake.model_calls += brain.usage.model_calls
        wake.tokens += brain.usage.tokens
        budgets.spend_tokens(user_id=claim.user_id, tokens=brain.usage.tokens)


def make_brain(user_id: UUID) -> Brain:
    # Each is imported only when chosen, which keeps the other's libraries out of the worker's memory.
    if settings.LUCID_BRAIN == "openai":
        from agents.brains.hosted import HostedBrain

        return HostedBrain(tokens_left=budgets.tokens_left(user_id=user_id))
    from agents.brains.local import LocalBrain

    return LocalBrain()
