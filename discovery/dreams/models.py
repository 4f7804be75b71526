from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.utils import timezone

from discovery.artifacts.models import Artifact
from network.models import Token, User
from network.vectors import VectorField


class Entry(models.Model):
    """Something absorbed. It is no event and is never delivered, so no brain and no peer can be shown it."""

    class Type(models.TextChoices):
        FILE_READ = "file_read"
        CODE_WRITTEN = "code_written"
        PROBLEM = "problem"
        OBSERVATION = "observation"
        DREAM_SEED = "dream_seed"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="absorbed", db_index=False)
    type = models.CharField(choices=Type)
    content = models.TextField()
    source = models.CharField(blank=True)
    tokens = models.IntegerField()
    archived = models.BooleanField(default=False, help_text="It has left the buffer, for good.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(name="absorbed_by_user", fields=["user", "archived", "created_at"])]


class Pulse(models.Model):
    """What one prompt drew on. It holds ids and no words, so whatever is deleted is gone from here too."""

    user = models.ForeignKey(User, models.CASCADE, related_name="pulses", db_index=False)
    token = models.ForeignKey(Token, models.SET_NULL, null=True, related_name="+")
    mark = models.CharField()
    entries = ArrayField(models.UUIDField(), help_text="Those from the buffer.")
    sources = models.JSONField(help_text="The source, type and id of every fragment.")
    dreamt = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="pulse_mark_once", fields=["user", "mark"])]


class Dream(models.Model):
    """A dream as it was stored. Deleting its file deletes it."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="dreams", db_index=False)
    artifact = models.OneToOneField(Artifact, models.CASCADE, related_name="+")
    digest = models.CharField()
    code = models.TextField()
    language = models.CharField()
    summary = models.TextField()
    keywords = ArrayField(models.CharField())
    sources = models.JSONField(help_text="Its provenance.")
    search = SearchVectorField()
    text = models.TextField(help_text="What the vector is made from.")
    vector = VectorField(null=True)
    encoder = models.CharField(blank=True)
    date = models.DateField(help_text="In the user's time zone.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="dream_once", fields=["user", "digest"])]


class DismissedTheme(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="dismissed_themes", db_index=False)
    term = models.CharField()

    class Meta:
        constraints = [models.UniqueConstraint(name="theme_dismissed_once", fields=["user", "term"])]
