"""What this app's slots show."""

from uuid import UUID

from django import template

from discovery.introductions.access import own_introductions, unseen_turns
from discovery.introductions.blocking import BlockView, describe_blocks, own_blocks
from discovery.introductions.models import Turn
from discovery.introductions.projections import PeerView, ThreadView, describe_peers, describe_threads
from network.models import User

register = template.Library()

ON_HOME = 5


@register.simple_tag
def unread_threads(user: User) -> list[ThreadView]:
    # Most visits have none, and the full query is slow to build.
    if not Turn.objects.filter(recipient=user, seen=False).exists():
        return []
    unread = own_introductions(viewer=user).filter(pk__in=unseen_turns(user=user).values("introduction"))
    threads = list(unread[:ON_HOME])
    return describe_threads(viewer=user, introductions=threads) if threads else []


@register.simple_tag
def finding_peers(user: User, finding_id: UUID) -> list[PeerView]:
    return describe_peers(viewer=user, finding_id=finding_id)


@register.simple_tag
def blocked_peers(user: User) -> list[BlockView]:
    return describe_blocks(list(own_blocks(viewer=user)))
