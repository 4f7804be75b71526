"""Registering by key, so that a simulation can be run again without making its users twice."""

import json
from contextlib import suppress

from django.db import IntegrityError

from network.models import Event, User
from network.refusals import Conflict
from network.texts import MAX_KEY, clean_text
from network.tokens import digest
from network.users import register_user


def register_by_key(
    *,
    registration_key: str,
    display_name: str,
    private_context: str = "",
    kind: str = User.Kind.SYNTHETIC,
    context_approved: bool = False,
) -> tuple[User, bool]:
    """Returns the user, and whether they are new."""
    key = clean_text(registration_key, field="registration_key", limit=MAX_KEY)
    # What was first sent, not what the user has since changed, tells a repeat from a conflict.
    fingerprint = digest(json.dumps([display_name.strip(), private_context.strip(), kind]))
    with suppress(IntegrityError):
        user = register_user(
            display_name=display_name,
            kind=kind,
            private_context=private_context,
            context_approved=context_approved,
            registration_key=key,
            fingerprint=fingerprint,
        )
        return user, True
    user = User.objects.get(registration_key=key)
    if not user.events.filter(kind=Event.Kind.USER_JOINED, text=fingerprint).exists():
        raise Conflict("This key was already used for a user with other details.", field="registration_key")
    return user, False
