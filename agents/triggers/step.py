"""The step of a wake that handles a firing. No brain takes part, and nothing in the event chooses what is done."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from django.db import transaction

from agents.communication.effects import Effect, Settling
from agents.steps.context import Context, Step
from agents.triggers import runs, sources
from agents.triggers.deeds import Pointless, carry_out
from agents.triggers.models import Run
from agents.triggers.scripts import run_script
from network.mailboxes import locked
from network.models import Delivery
from network.refusals import Refusal

ERASED = "What set it off has been deleted."


@dataclass(kw_only=True)
class IntentRun(Effect):
    firing_id: UUID

    def apply(self, settling: Settling) -> bool:
        if run := runs.unfinished(self.firing_id):
            if run.trigger.script:
                return False
            runs.start(run)
            try:
                if _lost_its_source(run):
                    raise Pointless(ERASED)
                with transaction.atomic():
                    runs.complete(run, Run.Outcome.DONE, carry_out(settling.mailboxes, run))
            except Pointless as reason:
                runs.complete(run, Run.Outcome.SKIPPED, str(reason))
            except Refusal as refusal:
                runs.complete(run, Run.Outcome.FAILED, refusal.message)
        return True


def steps(context: Context, deliveries: list[Delivery]) -> Iterator[Step]:
    """A wake runs one script at most, and only on its own, so that nothing else waits for it to end."""
    firings = [delivery.event_id for delivery in deliveries]
    scripted = set(Run.objects.filter(firing__in=firings).exclude(trigger__script="").values_list("firing", flat=True))
    for delivery in deliveries:
        if delivery.event_id not in scripted:
            yield "trigger", partial(_stage_intent, context, delivery)
    if scripted and not context.staging.effects:
        yield "script", partial(_run_script, context, next(one for one in deliveries if one.event_id in scripted))


def _stage_intent(context: Context, delivery: Delivery) -> str:
    context.staging.add(IntentRun(deliveries=[delivery.pk], firing_id=delivery.event_id))
    return _handled(context, delivery)


def _run_script(context: Context, delivery: Delivery) -> str:
    """What a script did cannot be rolled back, so its end is recorded at once, and a retried wake finds it done."""
    with locked(context.claim.user_id) as mailboxes:
        if (run := runs.unfinished(delivery.event_id)) is None:
            return _handled(context, delivery)
        if not (context.claim.holds(mailboxes) and run.trigger.script):
            return Delivery.Outcome.UNREAD
        runs.start(run)
        if _lost_its_source(run):
            runs.complete(run, Run.Outcome.SKIPPED, ERASED)
            return _handled(context, delivery)
    event = run.source or delivery.event
    document = sources.document(event)
    if run.slot:
        document |= {"summary": run.trigger.name, "payload": {"slot": run.slot.isoformat()}}
    ending = run_script(name=run.trigger.script, document=document, event_id=event.pk, thread_id=event.subject)
    with locked(context.claim.user_id):
        if run := runs.unfinished(delivery.event_id):
            outcome = Run.Outcome.DONE if ending.ok else Run.Outcome.FAILED
            runs.complete(run, outcome, ending.detail, "" if _lost_its_source(run) else ending.output)
    return _handled(context, delivery)


def _lost_its_source(run: Run) -> bool:
    return run.source is not None and sources.is_erased(run.source)


def _handled(context: Context, delivery: Delivery) -> str:
    # How the run went is kept with the run.
    context.staging.handle([delivery.pk], Delivery.Outcome.SHOWN)
    return "ran"
