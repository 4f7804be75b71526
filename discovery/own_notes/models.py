from django.db import models

from discovery.models import Interest
from network.models import Input, User
from network.vectors import VectorField


class Passage(models.Model):
    """A private vector of part of an input. Matching between people never reads this table."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    input = models.ForeignKey(Input, models.CASCADE, related_name="+", db_index=False)
    version = models.UUIDField(help_text="The input's event when this was made. It is stale once they differ.")
    position = models.IntegerField()
    text = models.TextField()
    vector = VectorField()
    encoder = models.CharField()

    class Meta:
        constraints = [models.UniqueConstraint(name="passage_once", fields=["input", "position"])]


class Aim(models.Model):
    """The vector of an interest in the user's full words, of which its request may have only some."""

    interest = models.OneToOneField(Interest, models.CASCADE, primary_key=True, related_name="own_notes_aim")
    text = models.TextField()
    vector = VectorField()
    encoder = models.CharField()
