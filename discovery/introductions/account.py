"""This app's share of a user's export and erasure."""

from typing import Any

from discovery.introductions.access import own_introductions
from discovery.introductions.blocking import describe_blocks, own_blocks
from discovery.introductions.models import BlockEntry, Introduction, Turn
from discovery.introductions.projections import describe_threads
from discovery.models import Interest
from network import events
from network.mailboxes import Mailboxes
from network.models import Delivery, Event, Message, User

EXPORTED = (Introduction, Turn, BlockEntry)
ERASED = (Introduction, Turn, BlockEntry)


def export(user: User) -> dict[str, Any]:
    return {
        "introductions.json": describe_threads(viewer=user, introductions=own_introductions(viewer=user)),
        "blocked.json": describe_blocks(list(own_blocks(viewer=user))),
    }


def erase(mailboxes: Mailboxes, user: User) -> None:
    """The words themselves are in events and the outbox, which the network erases."""
    Introduction.objects.filter(asker=user).delete()
    Turn.objects.filter(author=user).delete()
    # The asker keeps their half, and with it the way to erase their own words along with the interest.
    Turn.objects.filter(recipient=user).update(recipient=None)
    Introduction.objects.filter(peer=user).update(peer=None)
    BlockEntry.objects.filter(user=user).delete()
    # Others' entries stay, because two that went at the same moment would be known to be one person.
    BlockEntry.objects.filter(peer=user).update(peer=None)


def erase_interest(mailboxes: Mailboxes, interest: Interest) -> None:
    """The asker's words in its threads go. A peer's own stay in that peer's outbox."""
    threads = list(interest.introductions.values_list("pk", flat=True))
    mail = Delivery.objects.filter(event__subject__in=threads)
    mailboxes.close(mail, of=interest.user_id, outcome=Delivery.Outcome.WITHDRAWN)
    messages = Message.objects.filter(subject__in=threads, author=interest.user_id)
    messages.filter(state=Message.State.HELD).update(state=Message.State.WITHDRAWN)
    messages.update(text="", removed=[])
    events.blank(Event.objects.filter(subject__in=threads, author=interest.user_id))
    interest.introductions.all().delete()
