"""What an asker and a helper each agree to."""

from uuid import UUID

from discovery.appeals.models import Appeal, OptOut
from discovery.interests import changing
from discovery.models import Interest
from network.mailboxes import acting_as
from network.models import User


def set_appeal(*, interest: Interest, allowed: bool) -> None:
    """Taking it back hides the request at once. Answers that were already given still come."""
    with changing(interest):
        if allowed:
            Appeal.objects.get_or_create(interest=interest)
        else:
            Appeal.objects.filter(interest=interest).delete()


def has_appeal(*, interest_id: UUID) -> bool:
    return Appeal.objects.filter(pk=interest_id).exists()


def set_willing(*, user: User, willing: bool) -> None:
    with acting_as(user):
        if willing:
            OptOut.objects.filter(user=user).delete()
        else:
            OptOut.objects.get_or_create(user=user)


def is_willing(*, user: User) -> bool:
    return not OptOut.objects.filter(user=user).exists()
