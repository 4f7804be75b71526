"""A person's own words for one peer, which their agent relays through the gate."""

from uuid import UUID

from django.conf import settings

from network import events
from network.mailboxes import Mailboxes
from network.models import Delivery, Event, User
from network.texts import clean_key, clean_text


def entrust_words(
    mailboxes: Mailboxes, *, user: User, peer_id: UUID, conversation: UUID, reply_to: UUID, text: str, key: str = ""
) -> Event:
    """`reply_to` is the peer's message that these words answer."""
    text, key = clean_text(text, field="text", limit=settings.LUCID_MAX_MESSAGE), clean_key(key)
    kind, payload = Event.Kind.WORDS_ENTRUSTED, {"peer": str(peer_id)}
    if earlier := events.first_use(user=user, key=key, kind=kind, text=text, payload=payload, subject=conversation):
        return earlier
    event = Event.objects.create(
        kind=kind, author=user, subject=conversation, text=text, payload=payload, reply_to=reply_to, key=key
    )
    mailboxes.deliver(event, to=user.pk, lane=Delivery.Lane.INTEREST)
    return event


def has_met(*, user_id: UUID, peer_id: UUID, by_sequence: int) -> bool:
    """Whether something of the peer's had been delivered to the user by then."""
    met = Delivery.objects.filter(mailbox=user_id, sequence__lte=by_sequence, event__author=peer_id)
    return user_id != peer_id and met.exists()
