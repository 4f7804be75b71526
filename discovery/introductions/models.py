from uuid import uuid4

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from discovery.models import Interest
from network.models import Contribution, Event, User


class Introduction(models.Model):
    """One thread. It changes only under both users' mailbox locks.

    There is one for each interest and peer: two threads under the same request would show that they share an asker.
    """

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    interest = models.ForeignKey(Interest, models.CASCADE, related_name="introductions", db_index=False)
    asker = models.ForeignKey(User, models.CASCADE, related_name="+")
    peer = models.ForeignKey(User, models.CASCADE, null=True, related_name="+", help_text="Empty once retired.")
    declined_at = models.DateTimeField(null=True, help_text="The peer is shown nothing that comes after this.")
    connected_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_thread_per_interest_and_peer", fields=["interest", "peer"]),
            models.CheckConstraint(name="introduction_to_someone_else", condition=~Q(asker=F("peer"))),
        ]


class Turn(models.Model):
    """Its words as typed are in its event, and as they left in the outbox message that the event caused."""

    class Kind(models.TextChoices):
        WORDS = "words"
        PROPOSAL = "proposal"  # to connect
        CARD = "card"  # a name and contact details, which leave once both have agreed

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    introduction = models.ForeignKey(Introduction, models.CASCADE, related_name="turns")
    kind = models.CharField(choices=Kind)
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    recipient = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    event = models.OneToOneField(Event, models.CASCADE, related_name="+")
    about = models.ForeignKey(Contribution, models.CASCADE, related_name="+", help_text="The offer, as delivered.")
    contact = models.TextField(blank=True, help_text="What its author will give, or gave, on connecting.")
    seen = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_card_each", fields=["introduction", "author"], condition=Q(kind="card"))
        ]
        indexes = [models.Index(name="turn_unseen", fields=["recipient"], condition=Q(seen=False))]


class BlockEntry(models.Model):
    """One act of blocking, as its user knows it. The network's block stands while the pair has any entry.

    Entries are never merged, because that would show that two threads, or a thread and a name, are one person.
    """

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    peer = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", help_text="Empty once retired.")
    thread = models.UUIDField(null=True, help_text="Where a nameless asker was blocked. Empty for a block by name.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "block entries"
        constraints = [
            models.UniqueConstraint(name="name_blocked_once", fields=["user", "peer"], condition=Q(thread=None)),
            models.UniqueConstraint(name="thread_blocked_once", fields=["user", "thread"]),
        ]
