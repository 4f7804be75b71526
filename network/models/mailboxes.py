from django.db import models
from django.db.models import F, Q

from network.models.events import Event
from network.models.users import User


class Mailbox(models.Model):
    """The row whose lock orders all that happens to one user. Change it only inside `mailboxes.locked`."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="mailbox")
    # Mirrors the user's status, because a locking query does not re-read the rows that it merely joins.
    active = models.BooleanField(default=True)
    paused = models.BooleanField(default=False)
    last_sequence = models.BigIntegerField(default=0)
    floor = models.BigIntegerField(default=0, help_text="Peers' mail up to this number is never read.")
    due_at = models.DateTimeField(null=True)
    urgent = models.BooleanField(default=False, help_text="Whether more than inputs and late mail is waiting.")
    queued_at = models.DateTimeField(null=True, help_text="When a task was last sent for the current due time.")
    resting_until = models.DateTimeField(null=True, help_text="No wake before then, after a failure or an outage.")
    outages = models.IntegerField(default=0, help_text="In a row.")
    execution_id = models.UUIDField(null=True)
    lease_expires_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "mailboxes"
        constraints = [
            models.CheckConstraint(
                name="lease_has_an_owner",
                condition=Q(execution_id__isnull=True, lease_expires_at__isnull=True)
                | Q(execution_id__isnull=False, lease_expires_at__isnull=False),
            ),
            models.CheckConstraint(name="floor_within_mailbox", condition=Q(floor__lte=F("last_sequence"))),
        ]
        indexes = [
            models.Index(name="mailbox_due", fields=["due_at"], condition=Q(due_at__isnull=False)),
            models.Index(name="mailbox_leased", fields=["lease_expires_at"], condition=Q(execution_id__isnull=False)),
        ]


class Delivery(models.Model):
    class Lane(models.IntegerChoices):
        """The order in which a wake takes its mail."""

        GUIDANCE = 0
        INTEREST = 1
        PEER = 2
        INPUT = 3

    class Outcome(models.TextChoices):
        """Unread becomes any other, once. Only Retry turns set-aside back into unread."""

        UNREAD = "unread"
        NOTED = "noted"
        SENT = "sent"
        HELD = "held"
        PREPARED = "prepared"
        REPORTED = "reported"
        SHOWN = "shown"
        NO_ACTION = "no-action"
        SUPERSEDED = "superseded"
        WITHDRAWN = "withdrawn"
        BELOW_FLOOR = "below-floor"
        SET_ASIDE = "set-aside"

    mailbox = models.ForeignKey(Mailbox, models.CASCADE, related_name="deliveries", db_index=False)
    event = models.ForeignKey(Event, models.CASCADE, related_name="deliveries")
    sequence = models.BigIntegerField()
    lane = models.SmallIntegerField(choices=Lane)
    late = models.BooleanField(default=False, help_text="A new offer called for it, so no asker is waiting on it.")
    outcome = models.CharField(choices=Outcome, default=Outcome.UNREAD)
    reason = models.CharField(blank=True, help_text="A short name for why it was parked, set aside or left alone.")
    due_at = models.DateTimeField(null=True, help_text="When it calls for a wake; never, if empty.")
    parked = models.BooleanField(default=False, help_text="A wake for other mail leaves it alone until it is due.")
    alone = models.BooleanField(default=False, help_text="It was in a batch that failed.")
    failures = models.SmallIntegerField(default=0)
    handled_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "deliveries"
        constraints = [
            models.UniqueConstraint(name="sequence_once_per_mailbox", fields=["mailbox", "sequence"]),
            models.CheckConstraint(
                name="handled_has_an_outcome",
                condition=Q(outcome="unread", handled_at__isnull=True)
                | (~Q(outcome="unread") & Q(handled_at__isnull=False)),
            ),
        ]
        indexes = [
            models.Index(
                name="delivery_unread", fields=["mailbox", "lane", "late", "sequence"], condition=Q(outcome="unread")
            ),
            models.Index(name="delivery_set_aside", fields=["mailbox"], condition=Q(outcome="set-aside")),
        ]

    @property
    def urgent(self) -> bool:
        """Whether a person may be waiting for it."""
        return self.lane != self.Lane.INPUT and not self.late
