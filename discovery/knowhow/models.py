from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from discovery.models import Interest
from network.models import Event, User
from network.vectors import VectorField

WRITTEN = "knowhow-written"
DELETED = "knowhow-deleted"


class Knowhow(models.Model):
    """One piece, as its latest event left it. It changes only under its user's mailbox lock."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="knowhow")
    event = models.OneToOneField(Event, models.CASCADE, related_name="+")
    name = models.CharField()
    description = models.CharField(blank=True, help_text="The interests that it is for; all, if empty.")
    body = models.TextField()
    learned_from = ArrayField(
        models.UUIDField(), default=list, blank=True, help_text="Interests. Empty once the words are the user's."
    )
    text = models.TextField(blank=True, help_text="What it is found by.")
    vector = VectorField(null=True, help_text="Made by the first wake that needs it.")
    encoder = models.CharField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)


class Use(models.Model):
    """The last time that a piece was read for an interest."""

    knowhow = models.ForeignKey(Knowhow, models.CASCADE, related_name="uses", db_index=False)
    interest = models.ForeignKey(Interest, models.CASCADE, related_name="+")
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_use_per_interest", fields=["knowhow", "interest"])]
