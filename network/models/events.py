from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from network.models.users import User


class Event(models.Model):
    """A past-tense fact. A database trigger lets it be blanked, and changed in no other way."""

    class Kind:
        """The core's kinds. The column is free, so that a capability can name its own."""

        USER_JOINED = "user-joined"
        INPUT_TOLD = "input-told"
        INTEREST_SAVED = "interest-saved"
        CHECK_ASKED = "check-asked"
        GUIDANCE_GIVEN = "guidance-given"
        FEEDBACK_GIVEN = "feedback-given"
        WORDS_ENTRUSTED = "words-entrusted"
        NOTE_REWRITTEN = "note-rewritten"
        REQUEST_PUBLISHED = "request-published"
        REPLY_SENT = "reply-sent"
        AMBIENT_CONTRIBUTED = "ambient-contributed"
        DIRECT_SENT = "direct-sent"
        FINDING_REPORTED = "finding-reported"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    kind = models.CharField()
    author = models.ForeignKey(User, models.CASCADE, null=True, related_name="events", db_index=False)
    subject = models.UUIDField(null=True, help_text="The interest, input or conversation that it is about.")
    text = models.TextField(blank=True)
    payload = models.JSONField(default=dict, blank=True)
    reply_to = models.UUIDField(null=True, help_text="The event that it answers: how it travelled.")
    sources = ArrayField(models.UUIDField(), default=list, blank=True, help_text="The events that it repeats.")
    key = models.CharField(blank=True, help_text="The author's idempotency key.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="key_once_per_user", fields=["author", "key"], condition=~Q(key=""))
        ]
        indexes = [
            models.Index(name="event_by_subject", fields=["subject", "kind", "-created_at"]),
            models.Index(name="event_by_author", fields=["author", "kind", "-created_at"]),
        ]
