from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from discovery.models import Interest
from network.models import Event, Sharing, User

# The kinds of event that triggers write. The subject of each is the trigger, and only a firing is delivered.
CREATED = "trigger-created"
FIRED = "trigger-fired"
STARTED = "trigger-started"
COMPLETED = "trigger-completed"


class Deed(models.TextChoices):
    """All that an intent can come to. Each label completes "Your agent will …"."""

    CHECK = "check", "ask around again about an interest"
    CHECK_ALL = "check-all", "ask around again about every open interest"
    KEEP = "keep", "keep the event among what you have told it"
    BRIEF = "brief", "write you a brief of findings"
    NOTIFY = "notify", "notify you"


class Reader(models.TextChoices):
    """Who decided what an intent means."""

    LOCAL = "local", ""
    MODEL = "model", "The language model read your words."
    FALLBACK = "fallback", "The language model was not available, so simple rules read your words. Save again to retry."
    USER = "user", "You chose this yourself."


class Trigger(models.Model):
    """It changes only under its user's mailbox lock."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="triggers")
    name = models.CharField()
    paused = models.BooleanField(default=False)

    cron = ArrayField(models.CharField(), default=list)
    at = models.DateTimeField(null=True, help_text="The moment of a one-off.")
    event_type = models.CharField(blank=True)
    condition = models.JSONField(default=dict)

    intent = models.TextField(blank=True)
    deed = models.CharField(choices=Deed, blank=True, help_text="Empty if the intent was not understood.")
    reader = models.CharField(choices=Reader, blank=True)
    interest = models.ForeignKey(Interest, models.SET_NULL, null=True, related_name="+")
    sharing = models.CharField(choices=Sharing, default=Sharing.NEVER, help_text="Of the inputs that it keeps.")
    script = models.CharField(blank=True)

    time_zone = models.CharField(help_text="The user's, when `due_at` was worked out.")
    done_until = models.DateTimeField(default=timezone.now, help_text="No slot up to this moment fires any more.")
    due_at = models.DateTimeField(null=True, help_text="When its schedule next needs a look.")
    resting_until = models.DateTimeField(null=True, help_text="It has used up its hourly runs until then.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="trigger_starts_one_way",
                condition=(~Q(cron=[]) & Q(at__isnull=True, event_type=""))
                | Q(cron=[], at__isnull=False, event_type="")
                | (Q(cron=[], at__isnull=True) & ~Q(event_type="")),
            ),
            models.CheckConstraint(
                name="trigger_runs_one_thing", condition=(Q(intent="") & ~Q(script="")) | (~Q(intent="") & Q(script=""))
            ),
        ]
        indexes = [models.Index(name="trigger_due", fields=["due_at"], condition=Q(due_at__isnull=False))]


class Sighting(models.Model):
    """An event that a trigger has yet to consider.

    The database writes it in the event's own transaction (see the migration), so no order of commits can hide it.
    """

    trigger = models.ForeignKey(Trigger, models.CASCADE, related_name="sightings")
    event = models.ForeignKey(Event, models.CASCADE, related_name="+")


class Run(models.Model):
    class Outcome(models.TextChoices):
        """Waiting becomes any other, and running any but waiting. The rest are final."""

        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        SKIPPED = "skipped"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    trigger = models.ForeignKey(Trigger, models.CASCADE, related_name="runs", db_index=False)
    firing = models.OneToOneField(Event, models.CASCADE, related_name="+")
    slot = models.DateTimeField(null=True)
    source = models.ForeignKey(Event, models.CASCADE, null=True, related_name="+", help_text="What set it off.")
    chain = ArrayField(models.UUIDField(), default=list, help_text="The triggers whose runs led to this one.")
    from_peer = models.BooleanField(default=False, help_text="Its chain began with a finding.")
    outcome = models.CharField(choices=Outcome, default=Outcome.WAITING)
    detail = models.CharField(blank=True, help_text="A sentence for the user, with nobody's words in it.")
    output = models.TextField(blank=True, help_text="The start of what a script printed.")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="slot_fires_once", fields=["trigger", "slot"]),
            models.UniqueConstraint(name="event_fires_once", fields=["trigger", "source"]),
        ]
        indexes = [
            models.Index(name="run_by_trigger", fields=["trigger", "-created_at"]),
            models.Index(name="run_waiting", fields=["trigger"], condition=Q(outcome="waiting")),
        ]
