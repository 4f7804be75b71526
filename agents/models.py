from django.db import models
from django.db.models import Q
from django.utils import timezone

from network.models import User


class Wake(models.Model):
    """The record of one wake. It holds ids and short names, never anyone's words."""

    class State(models.TextChoices):
        """Running becomes any other, and interrupted runs again or is cancelled. The rest are final."""

        RUNNING = "running"
        INTERRUPTED = "interrupted"
        SETTLED = "settled"
        FAILED = "failed"
        CANCELLED = "cancelled"

    user = models.ForeignKey(User, models.CASCADE, related_name="wakes", db_index=False)
    state = models.CharField(choices=State, default=State.RUNNING)
    execution_id = models.UUIDField(help_text="Of the latest attempt.")
    backend_pid = models.IntegerField(null=True, help_text="The database connection that claimed it.")
    horizon = models.JSONField()
    steps = models.JSONField(default=list, blank=True)
    outcome = models.CharField(blank=True, help_text="Why it failed, was interrupted or stopped early.")
    crashes = models.SmallIntegerField(default=0, help_text="Attempts whose worker was lost.")
    model_calls = models.IntegerField(default=0)
    tokens = models.IntegerField(default=0)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_open_wake", fields=["user"], condition=Q(state__in=["running", "interrupted"])
            )
        ]
        indexes = [models.Index(name="wake_by_user", fields=["user", "-started_at"])]


class Spending(models.Model):
    """A hosted model's tokens, by user and UTC day."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    tokens = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(name="spending_once_a_day", fields=["user", "day"])]


class GlobalPause(models.Model):
    """While this one row exists, no agent works."""

    id = models.SmallIntegerField(primary_key=True, default=1, editable=False)
    since = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.CheckConstraint(name="one_global_pause", condition=Q(id=1))]
