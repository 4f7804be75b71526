"""Inviting people, and joining by invitation. Sign-up is otherwise closed."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from network.models import User
from network.refusals import Conflict, Invalid, TooLarge
from network.sign_in import mail
from network.sign_in.addresses import Invitee, read_invitees
from network.sign_in.models import Invitation
from network.tokens import digest
from network.users import register_user

MOST_AT_ONCE = 200
UNNAMED = "New member"
GONE = "This invitation has been used, has expired or was withdrawn. Ask whoever invited you for a new one."


@dataclass(frozen=True)
class Invited:
    """What came of one pasted address. `link` is given only if the inviter has to pass it on."""

    invitee: Invitee
    outcome: str
    link: str = ""


def open_invitations() -> QuerySet[Invitation]:
    """An invitation is worth only as much as its inviter's standing."""
    standing = Invitation.objects.filter(inviter__is_staff=True, inviter__status=User.Status.ACTIVE)
    return standing.filter(expires_at__gt=timezone.now())


def find_invitation(secret: str) -> Invitation | None:
    return open_invitations().select_related("inviter").filter(digest=digest(secret)).first()


def issue_invitation(*, inviter: User, places: int = 1, email: str = "", name: str = "") -> str:
    if not 1 <= places <= MOST_AT_ONCE:
        raise Invalid(f"A link can be for 1 to {MOST_AT_ONCE} people.", field="places")
    secret, now = secrets.token_urlsafe(32), timezone.now()
    Invitation.objects.filter(expires_at__lte=now).delete()
    expires_at = now + timedelta(days=settings.LUCID_INVITATION_DAYS)
    inviter.invitations.create(digest=digest(secret), places=places, email=email, name=name, expires_at=expires_at)
    return f"{settings.LUCID_PUBLIC_URL}{reverse('join', args=[secret])}"


def invite_list(*, inviter: User, pasted: str) -> list[Invited]:
    invitees = read_invitees(pasted)
    if len(invitees) > MOST_AT_ONCE:
        raise TooLarge(f"That is {len(invitees):,} addresses; the limit is {MOST_AT_ONCE} at once.", field="email")
    members = set(User.objects.filter(email__in=[one.email for one in invitees]).values_list("email", flat=True))
    links = {
        one.email: issue_invitation(inviter=inviter, email=one.email, name=one.name)
        for one in invitees
        if one.email not in members
    }
    mailed: set[str] = set()
    if settings.LUCID_MAIL:
        words = {"inviter": inviter, "days": settings.LUCID_INVITATION_DAYS}
        mailed = mail.send([mail.compose("invitation", to=to, link=link, **words) for to, link in links.items()])

    def outcome(one: Invitee) -> Invited:
        if one.email in members:
            return Invited(one, "Already a member")
        if one.email in mailed:
            return Invited(one, "Invitation sent")
        failure = "The mail server did not take this one. " if settings.LUCID_MAIL else ""
        return Invited(one, f"{failure}Send them this link:", links[one.email])

    return [outcome(one) for one in invitees]


@transaction.atomic
def accept_invitation(*, invitation_id: object, name: str = "", email: str = "") -> User:
    """The row lock keeps two people from taking the last place."""
    invitation = open_invitations().select_for_update(of=["self"]).filter(pk=str(invitation_id)).first()
    if invitation is None:
        raise Conflict(GONE)
    invitation.places -= 1
    invitation.save(update_fields=["places"])
    if not invitation.places:
        invitation.delete()
    if invitation.email:
        Invitation.objects.filter(email=invitation.email).delete()
    return register_user(display_name=name or invitation.name or UNNAMED, email=email or invitation.email)
