from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from discovery.models import Interest
from network.models import Contribution
from network.vectors import VectorField


class Watch(models.Model):
    """A subscriber's interest. It has a vector of its own, because a `never` interest has no request."""

    interest = models.OneToOneField(Interest, models.CASCADE, primary_key=True, related_name="watch")
    text = models.TextField(blank=True, help_text="The interest as it was encoded.")
    vector = VectorField(null=True)
    encoder = models.CharField(blank=True)
    since = models.DateTimeField(default=timezone.now, help_text="When it got this text.")
    due_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name_plural = "watches"


class Clipping(models.Model):
    """An article that was brought to an interest. It is made under the user's mailbox lock."""

    watch = models.ForeignKey(Watch, models.CASCADE, related_name="clippings")
    contribution = models.OneToOneField(Contribution, models.CASCADE, related_name="clipping")
    marks = ArrayField(models.BigIntegerField(), help_text="The entry's, which this outlives.")
    opening = models.DateTimeField(
        null=True, help_text="For one of the first few: when the interest or the subscription began."
    )
    created_at = models.DateTimeField(default=timezone.now)
