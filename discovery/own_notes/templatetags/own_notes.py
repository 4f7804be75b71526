import secrets
from uuid import UUID

from django import template

from discovery.own_notes.matches import OwnNotes, find_own_notes
from network.pages.views import PageRequest

register = template.Library()


@register.simple_tag
def own_notes(request: PageRequest, interest_id: UUID) -> OwnNotes:
    found = find_own_notes(viewer=request.user, interest_id=interest_id)
    if found.reading:
        # Reading changes no mailbox, so until it ends no poll is answered as unchanged.
        request.pulse = secrets.token_hex(8)
    return found
