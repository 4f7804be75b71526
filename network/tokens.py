"""API tokens and one-time sign-in links. Only digests are stored; the secrets are too long to guess from them."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from network.models import SignInLink, Token, User
from network.texts import clean_line

LINK_LIFETIME = timedelta(hours=1)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue_token(*, user: User, name: str, may_share: bool = False) -> str:
    secret = f"lucid_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=clean_line(name, field="name"), digest=digest(secret), may_share=may_share)
    return secret


def find_token(secret: str) -> Token | None:
    return Token.objects.select_related("user").filter(digest=digest(secret), user__status=User.Status.ACTIVE).first()


def issue_sign_in_link(*, user: User, lifetime: timedelta = LINK_LIFETIME) -> str:
    secret = secrets.token_urlsafe(32)
    SignInLink.objects.filter(expires_at__lte=timezone.now()).delete()
    SignInLink.objects.create(user=user, digest=digest(secret), expires_at=timezone.now() + lifetime)
    return f"{settings.LUCID_PUBLIC_URL.rstrip('/')}{reverse('sign-in-link', args=[secret])}"


def find_sign_in_link(secret: str) -> SignInLink | None:
    links = SignInLink.objects.filter(digest=digest(secret), expires_at__gt=timezone.now())
    return links.filter(user__status=User.Status.ACTIVE).select_related("user").first()


def redeem_sign_in_link(secret: str) -> User | None:
    """Of two who redeem one link at once, only the one whose delete takes the row is let in."""
    link = find_sign_in_link(secret)
    return link.user if link and SignInLink.objects.filter(pk=link.pk).delete()[0] else None
