from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from network.models.events import Event
from network.models.offers import Offer
from network.models.users import User
from network.vectors import VectorField, vector_index


class Request(models.Model):
    """A published request, and so one cycle. It changes state only under its user's mailbox lock."""

    class State(models.TextChoices):
        """Open becomes replaced or withdrawn, and both are final."""

        OPEN = "open"
        REPLACED = "replaced"
        WITHDRAWN = "withdrawn"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="requests")
    interest_id = models.UUIDField(db_index=True)
    cause = models.OneToOneField(Event, models.CASCADE, related_name="+", help_text="The saved interest or the check.")
    event = models.OneToOneField(Event, models.CASCADE, related_name="request")
    text = models.TextField(blank=True)
    state = models.CharField(choices=State, default=State.OPEN)
    vector = VectorField(null=True)
    encoder = models.CharField(blank=True)
    crowd = ArrayField(models.FloatField(), default=list, help_text="The nearest users' cosines when it was matched.")
    matched = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_open_request", fields=["interest_id"], condition=Q(state="open")),
            models.CheckConstraint(name="ended_request_has_no_vector", condition=Q(state="open") | Q(vector=None)),
        ]
        indexes = [
            vector_index("request_nearest"),
            models.Index(name="request_unmatched", fields=["created_at"], condition=Q(matched=False, state="open")),
        ]


class Pairing(models.Model):
    """A request has travelled to a user because of an offer, or with no offer when everyone is asked."""

    request = models.ForeignKey(Request, models.CASCADE, related_name="pairings", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    offer = models.ForeignKey(Offer, models.CASCADE, null=True, related_name="+")
    cosine = models.FloatField(default=0)
    late = models.BooleanField(default=False, help_text="The offer found the request, so `crowd` does not count it.")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="pair_travels_once", fields=["request", "user", "offer"], nulls_distinct=False)
        ]


class Message(models.Model):
    """One line of the outbox. It changes state only under its author's and its recipient's mailbox locks."""

    class Role(models.TextChoices):
        REQUEST = "request"
        REPLY = "reply"
        AMBIENT = "ambient"
        DIRECT = "direct"

    class State(models.TextChoices):
        """Held becomes any other, and sent becomes withdrawn. The rest are final."""

        HELD = "held"
        SENT = "sent"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"
        EXPIRED = "expired"

    class Hold(models.TextChoices):
        ASKED = "asked", "You chose to approve this before it is shared."
        SENSITIVE = "sensitive", "Its subject is personal, so it needs your approval."
        FROM_NOTE = "from-note", "This wording draws on your private note, so it needs your approval."

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    author = models.ForeignKey(User, models.CASCADE, related_name="messages", db_index=False)
    recipient = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    role = models.CharField(choices=Role)
    state = models.CharField(choices=State, default=State.HELD)
    hold = models.CharField(choices=Hold, blank=True, help_text="Why it needed approval, if it did.")
    subject = models.UUIDField(db_index=True, help_text="The interest, or a direct message's conversation.")
    cause = models.UUIDField(help_text="The delivered event that it answers.")
    request = models.ForeignKey(Request, models.SET_NULL, null=True, related_name="messages")
    event = models.OneToOneField(
        Event, models.CASCADE, null=True, related_name="message", help_text="Once it has left."
    )
    text = models.TextField(blank=True)
    removed = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_reply_per_thread",
                fields=["request", "author"],
                condition=Q(role="reply", event__isnull=False),
            ),
            models.UniqueConstraint(
                name="one_message_per_cause", fields=["cause"], condition=Q(role__in=["request", "direct"])
            ),
            models.CheckConstraint(
                name="only_sent_messages_have_events",
                condition=Q(state="withdrawn")
                | Q(state="sent", event__isnull=False)
                | (~Q(state="sent") & Q(event__isnull=True)),
            ),
        ]
        indexes = [
            models.Index(name="message_by_author", fields=["author", "-created_at"]),
            models.Index(name="message_held", fields=["expires_at"], condition=Q(state="held")),
        ]


class Contribution(models.Model):
    """One offer of a reply or an ambient contribution, or a feed's entry, as addressed to one interest."""

    class Outcome(models.TextChoices):
        """Rejected becomes pending again when the working note is rewritten."""

        PENDING = "pending"
        CITED = "cited"
        REJECTED = "rejected"
        SKIPPED = "skipped"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    message = models.ForeignKey(Message, models.CASCADE, null=True, related_name="contributions")
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="contributions", help_text="Once sent.")
    offer = models.ForeignKey(Offer, models.SET_NULL, null=True, related_name="contributions")
    author = models.ForeignKey(User, models.CASCADE, null=True, related_name="+", help_text="Empty for a feed.")
    recipient = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    interest_id = models.UUIDField(db_index=True)
    request = models.ForeignKey(Request, models.SET_NULL, null=True, related_name="contributions")
    position = models.SmallIntegerField(default=0)
    text = models.TextField(blank=True)
    outcome = models.CharField(choices=Outcome, default=Outcome.PENDING)
    reason = models.CharField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="offer_once_per_cycle", fields=["request", "offer"]),
            models.CheckConstraint(name="contribution_is_someone_elses", condition=~Q(author=F("recipient"))),
        ]
