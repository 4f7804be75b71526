from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.utils import timezone

from discovery.models import Interest
from network.models import Event, User

SAVED = "artifact-saved"
DELETED = "artifact-deleted"


class Artifact(models.Model):
    """It changes only under its user's mailbox lock."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="artifacts", db_index=False)
    path = models.CharField()
    folded = models.CharField(db_collation="C", help_text="The path as a disk that ignores case sees it.")
    about = models.UUIDField(null=True, db_index=True, help_text="The interest whose deletion erases it.")
    is_brief = models.BooleanField(default=False, help_text="Lucid writes it, and the user cannot.")
    latest = models.IntegerField(default=0, help_text="The number of its newest version.")
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_artifact_per_path", fields=["user", "folded"])]


class Version(models.Model):
    """The bytes that an event saved. They lie beside it, so that R22 can take a part of them out."""

    artifact = models.ForeignKey(Artifact, models.CASCADE, related_name="versions", db_index=False)
    event = models.OneToOneField(Event, models.CASCADE, related_name="+")
    number = models.IntegerField()
    content = models.BinaryField()
    size = models.IntegerField()
    pieces = models.JSONField(default=list, blank=True, help_text="A brief's content, cut up by what it is about.")
    mentions = ArrayField(models.UUIDField(), default=list, blank=True, help_text="The interests and peers in those.")

    class Meta:
        constraints = [models.UniqueConstraint(name="version_once", fields=["artifact", "number"])]
        indexes = [GinIndex(name="version_mentions", fields=["mentions"])]


class LivingBrief(models.Model):
    """While this row exists, the interest's brief is kept current."""

    interest = models.OneToOneField(Interest, models.CASCADE, primary_key=True, related_name="+")
    artifact = models.OneToOneField(Artifact, models.CASCADE, related_name="living")
    mark = models.CharField(help_text="A summary of what it was last written from.")
    full = models.BooleanField(default=False, help_text="The last change did not fit within the user's limits.")
