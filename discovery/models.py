from uuid import uuid4

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from network.models import Contribution, Event, Request, Sharing, User
from network.vectors import VectorField


class Interest(models.Model):
    """It changes only under its user's mailbox lock. Its guidance, feedback and notes are events about it."""

    class State(models.TextChoices):
        """Each can become any other."""

        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="interests")
    text = models.TextField()
    wording = models.TextField(blank=True, help_text="The request in the user's own words, which leaves as written.")
    sharing = models.CharField(choices=Sharing)
    state = models.CharField(choices=State, default=State.OPEN)
    cause = models.ForeignKey(Event, models.CASCADE, related_name="+", help_text="The latest save or check.")
    created_at = models.DateTimeField(default=timezone.now)


class Finding(models.Model):
    class Verdict(models.TextChoices):
        USEFUL = "useful"
        NOT_USEFUL = "not-useful"
        ALREADY_KNEW = "already-knew"

    class State(models.TextChoices):
        """The user moves it freely among these."""

        NEW = "new"
        READ = "read"
        SAVED = "saved"
        DISMISSED = "dismissed"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="findings", db_index=False)
    interest = models.ForeignKey(Interest, models.CASCADE, related_name="findings")
    request = models.ForeignKey(Request, models.SET_NULL, null=True, related_name="findings", help_text="Its cycle.")
    event = models.OneToOneField(Event, models.CASCADE, related_name="finding")
    text = models.TextField()
    speaks_to = models.TextField(blank=True, help_text="The part of the interest that it answers.")
    vector = VectorField(null=True)
    encoder = models.CharField(blank=True)
    state = models.CharField(choices=State, default=State.NEW)
    verdict = models.CharField(choices=Verdict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(name="finding_by_user", fields=["user", "-created_at"])]


class Citation(models.Model):
    """One originating contribution of a finding. It keeps its own copy, which outlives the author's deletion."""

    finding = models.ForeignKey(Finding, models.CASCADE, related_name="citations")
    contribution = models.OneToOneField(Contribution, models.CASCADE, related_name="citation")
    reader = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    author = models.ForeignKey(User, models.CASCADE, null=True, related_name="+", help_text="Empty for a feed.")
    text = models.TextField()
    gist = models.CharField(db_index=True, help_text="A digest that is the same for the same words.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.CheckConstraint(name="finding_cites_someone_else", condition=~Q(author=F("reader")))]
