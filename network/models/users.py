from uuid import uuid4

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models import F, Q
from django.utils import timezone


class Sharing(models.TextChoices):
    AUTO = "auto"
    ASK = "ask"
    NEVER = "never"


class User(AbstractBaseUser):
    class Kind(models.TextChoices):
        HUMAN = "human"
        SYNTHETIC = "synthetic"

    class Status(models.TextChoices):
        """Active and disabled change into each other, and either into retired, which is final."""

        ACTIVE = "active"
        DISABLED = "disabled"
        RETIRED = "retired"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    kind = models.CharField(choices=Kind, default=Kind.HUMAN)
    status = models.CharField(choices=Status, default=Status.ACTIVE)
    display_name = models.CharField(blank=True)
    email = models.EmailField(blank=True, help_text="Where mail goes. It never identifies anyone.")
    time_zone = models.CharField(default="UTC")
    private_context = models.TextField(blank=True)
    consented_at = models.DateTimeField(null=True, blank=True)
    sharing = models.CharField(choices=Sharing, default=Sharing.AUTO)
    never_share = models.JSONField(default=list, blank=True)
    is_staff = models.BooleanField(default=False)
    is_local = models.BooleanField(default=False, help_text="The user whom `lucid open` signs in.")
    from_ingress = models.BooleanField(default=False, help_text="Registered by the development ingress.")
    registration_key = models.CharField(null=True, blank=True, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = "id"

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="context_needs_consent",
                condition=Q(kind="synthetic") | Q(private_context="") | Q(consented_at__isnull=False),
            ),
            models.UniqueConstraint(name="one_local_user", fields=["is_local"], condition=Q(is_local=True)),
        ]

    def __str__(self) -> str:
        return self.credited_name

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        return self.status == self.Status.ACTIVE

    @property
    def credited_name(self) -> str:
        return "A former user" if self.status == self.Status.RETIRED else self.display_name

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_active and self.is_staff

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_active and self.is_staff


class Token(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField()
    digest = models.CharField(unique=True)
    may_share = models.BooleanField(
        default=False, help_text="Whether what an assistant asks or tells with it may leave without approval."
    )
    created_at = models.DateTimeField(default=timezone.now)


class SignInLink(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    digest = models.CharField(unique=True)
    expires_at = models.DateTimeField()


class Block(models.Model):
    """Nothing travels between the two, in either direction."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="blocks")
    peer = models.ForeignKey(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="block_once", fields=["user", "peer"]),
            models.CheckConstraint(name="block_someone_else", condition=~Q(user=F("peer"))),
        ]
