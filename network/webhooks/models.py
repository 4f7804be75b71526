from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from network.models import Input, Sharing, User


class Scheme(models.TextChoices):
    TOKEN = "token", "Anything that can send a bearer token"
    GITHUB = "github", "GitHub"
    STRIPE = "stripe", "Stripe"
    SLACK = "slack", "Slack"
    STANDARD = "standard", "Standard Webhooks"


class Reason(models.TextChoices):
    UNSIGNED = "unsigned", "It carried no token or signature of the kind that this webhook expects."
    WRONG_SECRET = "wrong-secret", "Its token or signature did not match. Check the secret at both ends."
    STALE = "stale", "It was signed more than five minutes from now: a replay, or a clock that is wrong."
    TOO_LARGE = "too-large", "Its body was larger than the limit."
    TOO_FAST = "too-fast", "More came in one minute than the limit allows."
    NOT_POST = "not-post", "It was not a POST request."
    UNREADABLE_SECRET = "unreadable-secret", "Lucid’s own key has changed, so the secret must be entered again."
    USER_DISABLED = "user-disabled", "Your account was disabled at the time."


class Credential(models.Model):
    """A signing secret under a name, so that several webhooks can share it and it is replaced in one place."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="credentials", db_index=False)
    name = models.CharField()
    secret = models.TextField(help_text="Encrypted.")
    old_secret = models.TextField(blank=True)
    old_until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="credential_name_once", fields=["user", "name"])]


class Webhook(models.Model):
    """It changes only under its user's mailbox lock."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="webhooks")
    name = models.CharField()
    scheme = models.CharField(choices=Scheme)
    event_type = models.CharField(help_text="Fixed at creation, so that no sender can choose what it triggers.")
    sharing = models.CharField(choices=Sharing)
    deduplicate = models.BooleanField(default=True)
    credential = models.ForeignKey(Credential, models.RESTRICT, null=True, related_name="webhooks")
    secret = models.CharField(blank=True, help_text="The digest of its token.")
    old_secret = models.CharField(blank=True)
    old_until = models.DateTimeField(null=True)
    key = models.CharField(blank=True, help_text="The idempotency key of the form that made it.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="webhook_has_one_proof",
                condition=(Q(scheme="token", credential__isnull=True) & ~Q(secret=""))
                | (~Q(scheme="token") & Q(credential__isnull=False, secret="")),
            )
        ]

    @property
    def url(self) -> str:
        return f"{settings.LUCID_HOOK_URL}/hooks/{self.pk}/"


class Receipt(models.Model):
    """An accepted call. It outlives its input, so that a resend does not bring back what was deleted."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="receipts", db_index=False)
    input = models.ForeignKey(Input, models.SET_NULL, null=True, related_name="+")
    fingerprint = models.CharField()
    resends = models.IntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(name="receipt_by_fingerprint", fields=["webhook", "fingerprint"]),
            models.Index(name="receipt_by_webhook", fields=["webhook", "-created_at"]),
        ]


class RefusalCount(models.Model):
    """One row for each reason, so that a stranger's calls cannot fill the database."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="refusals", db_index=False)
    reason = models.CharField(choices=Reason)
    count = models.BigIntegerField(default=0)
    last_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-last_at"]
        constraints = [models.UniqueConstraint(name="refusal_reason_once", fields=["webhook", "reason"])]
