from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from network.models import User
from network.vectors import VectorField


class Feed(models.Model):
    """One address, shared by its subscribers. Its entries and subscriptions change under its row's lock.

    Locks are taken in this order: mailboxes, then feeds by address.
    """

    url = models.CharField(unique=True, help_text="It may hold a secret.")
    title = models.CharField(blank=True)
    site = models.CharField(blank=True)
    etag = models.CharField(blank=True)
    last_modified = models.CharField(blank=True)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    tried_at = models.DateTimeField(null=True)
    read_at = models.DateTimeField(null=True, help_text="The last fetch that succeeded.")
    failures = models.IntegerField(default=0, help_text="In a row.")
    problem = models.CharField(blank=True, help_text="Why the last fetch failed, in words for its subscribers.")
    broken = models.BooleanField(default=False, help_text="Whether the problem is more than a passing one.")


class Subscription(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="subscriptions", db_index=False)
    feed = models.ForeignKey(Feed, models.CASCADE, related_name="subscriptions")
    name = models.CharField(blank=True, help_text="What the user's own list called it.")
    created_at = models.DateTimeField(default=timezone.now)
    opened_at = models.DateTimeField(
        null=True, help_text="Its first fetch. Anything known earlier would betray another subscriber."
    )
    has_news = models.BooleanField(default=False, help_text="Entries are ready that have not been matched.")

    class Meta:
        constraints = [models.UniqueConstraint(name="subscribe_once", fields=["user", "feed"])]
        indexes = [models.Index(name="subscription_has_news", fields=["user"], condition=Q(has_news=True))]


class Entry(models.Model):
    """Its vector has no index, because one user's entries are searched exactly."""

    feed = models.ForeignKey(Feed, models.CASCADE, related_name="entries")
    marks = ArrayField(models.BigIntegerField(), help_text="Entries that share one are the same article.")
    title = models.CharField(blank=True)
    link = models.CharField(blank=True)
    published_at = models.DateTimeField(null=True)
    text = models.TextField(help_text="Its title and the start of its words.")
    vector = VectorField(null=True)
    encoder = models.CharField(blank=True, help_text="Empty until it is encoded.")
    created_at = models.DateTimeField(default=timezone.now)
    left_at = models.DateTimeField(null=True, help_text="When the feed stopped listing it.")

    class Meta:
        verbose_name_plural = "entries"
        indexes = [models.Index(name="entry_unencoded", fields=["id"], condition=Q(encoder=""))]
