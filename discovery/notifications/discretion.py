"""Marking an interest as one that notifications say nothing about."""

from uuid import UUID

from discovery.interests import changing
from discovery.models import Interest
from discovery.notifications.models import Discretion


def is_discreet(*, interest_id: UUID) -> bool:
    return Discretion.objects.filter(interest=interest_id).exists()


def set_discreet(*, interest: Interest, discreet: bool) -> None:
    with changing(interest):
        if discreet:
            Discretion.objects.get_or_create(interest=interest)
        else:
            Discretion.objects.filter(interest=interest).delete()
