"""This app's share of a user's export and erasure."""

from typing import Any

from allauth.socialaccount.models import SocialAccount
from django.db.models import Q

from network.mailboxes import Mailboxes
from network.models import User
from network.sign_in.models import Invitation, Session

EXPORTED = (Invitation, Session, SocialAccount)
ERASED = (Invitation, Session, SocialAccount)


def export(user: User) -> dict[str, Any]:
    return {
        "sign-in.json": {
            "google": SocialAccount.objects.filter(user=user).values("uid", "extra_data", "date_joined", "last_login"),
            "sessions": user.sessions.order_by("expire_date").values("expire_date"),
            "invitations": user.invitations.order_by("created_at").values("name", "email", "places", "expires_at"),
        }
    }


def erase(mailboxes: Mailboxes, user: User) -> None:
    SocialAccount.objects.filter(user=user).delete()
    user.sessions.all().delete()
    Invitation.objects.filter(Q(inviter=user) | (Q(email=user.email) & ~Q(email=""))).delete()
