from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from network.models.events import Event
from network.models.users import Sharing, User
from network.vectors import VectorField, vector_index


class Input(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="inputs", db_index=False)
    event = models.ForeignKey(Event, models.CASCADE, related_name="+", help_text="The latest version.")
    text = models.TextField()
    sharing = models.CharField(choices=Sharing)
    origin = models.CharField(default="typed", help_text="The ingress that it came through.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(name="input_by_user", fields=["user", "-created_at"])]


class Offer(models.Model):
    """Its words never change: another wording is another offer, and this one is withdrawn."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="offers")
    input = models.ForeignKey(Input, models.CASCADE, related_name="offers")
    position = models.IntegerField(default=0)
    text = models.TextField()
    removed = models.JSONField(default=list, blank=True, help_text="What the gate took out, as text and kind.")
    sensitive = models.BooleanField(default=False, help_text="It leaves only once approved, whatever the sharing.")
    withdrawn = models.BooleanField(default=False)
    vector = VectorField(null=True)
    encoder = models.CharField(blank=True)
    matched = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(name="withdrawn_offer_has_no_vector", condition=Q(withdrawn=False) | Q(vector=None)),
        ]
        indexes = [
            vector_index("offer_nearest"),
            models.Index(name="offer_unmatched", fields=["created_at"], condition=Q(matched=False, withdrawn=False)),
        ]
