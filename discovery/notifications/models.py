from datetime import time
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from discovery.models import Interest
from network.models import User


class Channel(models.Model):
    """One place where a user is told. Apart from `queued_at`, it changes only under their mailbox lock."""

    class Kind(models.TextChoices):
        EMAIL = "email", "E-mail"
        APPRISE = "apprise", "App"
        WEBHOOK = "webhook", "Webhook"

    class Pace(models.TextChoices):
        DIGEST = "digest", "One daily digest"
        AT_ONCE = "at-once", "At once"

    class State(models.TextChoices):
        """Unconfirmed and on become off. Off becomes on, by way of unconfirmed if it has its own e-mail address."""

        UNCONFIRMED = "unconfirmed"
        ON = "on"
        OFF = "off"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="channels")
    kind = models.CharField(choices=Kind)
    address = models.TextField(blank=True, help_text="Encrypted. Empty for the account's own e-mail address.")
    signing_secret = models.TextField(blank=True, help_text="A webhook's, encrypted.")
    label = models.CharField(help_text="Enough of the address to recognise it, and too little to use it.")
    pace = models.CharField(choices=Pace)
    state = models.CharField(choices=State)
    since = models.DateTimeField(default=timezone.now, help_text="When its state changed. What is older is history.")
    batch = models.UUIDField(null=True, help_text="The notification that is being sent, the same on every attempt.")
    lease = models.UUIDField(null=True, help_text="The attempt that may report how it went.")
    not_before = models.DateTimeField(default=timezone.now, help_text="The end of a lease, or of a wait.")
    queued_at = models.DateTimeField(null=True, help_text="When a task was sent that has not yet started.")
    sent_at = models.DateTimeField(null=True)
    failures = models.IntegerField(default=0, help_text="In a row.")
    failure = models.CharField(blank=True, help_text="Lucid's own sentence, which quotes no address and no answer.")
    created_at = models.DateTimeField(default=timezone.now)


class Announcement(models.Model):
    """A finding, held message, turn or notice has been given to a channel. Only its id is kept."""

    channel = models.ForeignKey(Channel, models.CASCADE, related_name="announcements", db_index=False)
    about = models.UUIDField()
    batch = models.UUIDField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="announced_once_per_channel", fields=["channel", "about"])]


class Hours(models.Model):
    """Times on the user's own clock."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="hours")
    digest_at = models.TimeField(default=time(8))
    quiet_from = models.TimeField(null=True)
    quiet_until = models.TimeField(null=True)

    class Meta:
        verbose_name_plural = "hours"
        constraints = [
            models.CheckConstraint(
                name="quiet_hours_have_two_ends",
                condition=Q(quiet_from__isnull=True, quiet_until__isnull=True)
                | Q(quiet_from__isnull=False, quiet_until__isnull=False),
            )
        ]


class AtomFeed(models.Model):
    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(unique=True, help_text="Of the secret in its address.")
    created_at = models.DateTimeField(default=timezone.now)


class Discretion(models.Model):
    """Outside Lucid, nothing is said of this interest but that there is something new."""

    interest = models.OneToOneField(Interest, models.CASCADE, primary_key=True, related_name="discretion")


class Notice(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="notices", db_index=False)
    interest = models.ForeignKey(Interest, models.CASCADE, null=True, related_name="+")
    text = models.TextField(blank=True, help_text="Empty once dismissed. The row stays, so that its key stays spent.")
    key = models.CharField(help_text="A digest of the idempotency key.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="notice_once_per_key", fields=["user", "key"])]
        indexes = [models.Index(name="notice_open", fields=["user", "-created_at"], condition=~Q(text=""))]
