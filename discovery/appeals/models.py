from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from discovery.models import Interest
from network.models import Input, Request, User


class Appeal(models.Model):
    """An asker's agreement that this interest's request may be shown to people. Deleting it takes that back."""

    interest = models.OneToOneField(Interest, models.CASCADE, primary_key=True, related_name="appeal")
    look_at = models.DateTimeField(default=timezone.now, db_index=True, help_text="When the sweep next considers it.")
    created_at = models.DateTimeField(default=timezone.now)


class Showing(models.Model):
    """One request put before one person. It changes only under that person's mailbox lock."""

    class State(models.TextChoices):
        """Shown becomes either other, and both are final."""

        SHOWN = "shown"
        PASSED = "passed"
        ANSWERED = "answered"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    request = models.ForeignKey(Request, models.CASCADE, related_name="showings", db_index=False)
    state = models.CharField(choices=State, default=State.SHOWN)
    answer = models.OneToOneField(Input, models.SET_NULL, null=True, related_name="showing")
    forward_at = models.DateTimeField(null=True, help_text="When to try sending the answer; empty once that is over.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="request_shown_once", fields=["request", "user"]),
            models.CheckConstraint(
                name="only_answers_are_forwarded", condition=Q(state="answered") | Q(forward_at=None)
            ),
        ]
        indexes = [
            models.Index(name="showing_by_user", fields=["user", "-created_at"]),
            models.Index(name="showing_to_forward", fields=["forward_at"], condition=Q(forward_at__isnull=False)),
        ]


class OptOut(models.Model):
    """This user is shown nobody's requests."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="appeals_opt_out")
