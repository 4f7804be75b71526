"""Who administers this Lucid."""

from network.mailboxes import locked
from network.models import User
from network.refusals import Conflict


def set_administrator(*, user: User, is_staff: bool) -> None:
    with locked(user.pk) as mailboxes:
        if is_staff and (user.kind != User.Kind.HUMAN or not mailboxes.is_active(user.pk)):
            raise Conflict("Only an active person can be an administrator.")
        User.objects.filter(pk=user.pk).update(is_staff=is_staff)
