from uuid import uuid4

from django.contrib.sessions.base_session import AbstractBaseSession
from django.db import models
from django.utils import timezone

from network.models import User


class Invitation(models.Model):
    """The row goes when its last place is taken."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    inviter = models.ForeignKey(User, models.CASCADE, related_name="invitations")
    digest = models.CharField(unique=True)
    name = models.CharField(blank=True)
    email = models.EmailField(blank=True)
    places = models.PositiveSmallIntegerField(default=1, help_text="How many more people may join with it.")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()


class Session(AbstractBaseSession):
    """Django's session with its user beside it, so that one person's sessions can be found and ended."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="sessions")
