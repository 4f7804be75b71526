"""The only way out: a message is written to the outbox, and leaves at once or when it is approved.

Callers hold the mailboxes of the author and of the recipient.
"""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from network import queue, statements
from network.blocks import blocked_peers
from network.disclosure import Minimised, Removal
from network.mailboxes import Mailboxes
from network.models import Contribution, Delivery, Event, Message, Offer, Request
from network.offers import BETWEEN_OFFERS


def as_json(removed: Sequence[Removal]) -> list[dict[str, str]]:
    return [asdict(removal) for removal in removed]


def post_words(
    mailboxes: Mailboxes, *, cause: Event, words: Minimised, hold: str, recipient_id: UUID | None = None
) -> Message:
    """A request for the interest that `cause` is about or, with a recipient, a direct message."""
    assert cause.author_id
    assert cause.subject
    message = Message(
        author_id=cause.author_id,
        recipient_id=recipient_id,
        role=Message.Role.DIRECT if recipient_id else Message.Role.REQUEST,
        subject=cause.subject,
        cause=cause.pk,
        text=words.text,
        removed=as_json(words.removed),
    )
    _hold_or_send(mailboxes, message, hold)
    return message


def post_offers(
    mailboxes: Mailboxes, *, request: Request, offers: Sequence[tuple[Offer, Minimised]], hold: str
) -> Message:
    """A reply, or an ambient contribution if the author has already replied in the thread."""
    message = Message(
        author_id=offers[0][0].user_id,
        recipient_id=request.user_id,
        role=Message.Role.REPLY,
        subject=request.interest_id,
        cause=request.event_id,
        request=request,
        text=BETWEEN_OFFERS.join(words.text for _, words in offers),
        removed=[removal for offer, words in offers for removal in offer.removed + as_json(words.removed)],
    )
    message.role = _role_in_thread(message)
    sources = [offer.input.event_id for offer, _ in offers]
    _hold_or_send(mailboxes, message, hold, sources)
    for position, (offer, words) in enumerate(offers):
        contribution = Contribution(
            message=message,
            event=message.event,
            offer=offer,
            author_id=offer.user_id,
            recipient_id=request.user_id,
            interest_id=request.interest_id,
            request=request,
            position=position,
            text=words.text,
        )
        statements.insert(contribution)
    return message


def send_approved(mailboxes: Mailboxes, *, message: Message) -> None:
    if message.role in (Message.Role.REPLY, Message.Role.AMBIENT):
        message.role = _role_in_thread(message)
    _send(mailboxes, message, list(message.contributions.values_list("offer__input__event", flat=True)))
    message.save()
    # A held reply has exactly one offer, so the approved words are that offer's as delivered.
    message.contributions.update(event=message.event, text=message.text)


def end_request(*, interest_id: UUID, state: Request.State) -> None:
    """End the interest's open request, and with it every hold that waits on it."""
    ended = Request.objects.filter(interest_id=interest_id, state=Request.State.OPEN).update(state=state, vector=None)
    if ended and state == Request.State.WITHDRAWN:
        latest = Request.objects.filter(interest_id=interest_id).latest("created_at")
        Message.objects.filter(event=latest.event_id).update(state=Message.State.WITHDRAWN)
    if ended:
        held = Message.objects.filter(subject=interest_id, state=Message.State.HELD)
        held.filter(~Q(role=Message.Role.REQUEST)).update(state=Message.State.EXPIRED)


def drop_held_request(*, interest_id: UUID) -> None:
    held = Message.objects.filter(subject=interest_id, role=Message.Role.REQUEST, state=Message.State.HELD)
    held.update(state=Message.State.EXPIRED)


def _hold_or_send(mailboxes: Mailboxes, message: Message, hold: str, sources: Sequence[UUID] = ()) -> None:
    if hold:
        message.hold, message.expires_at = hold, timezone.now() + timedelta(days=settings.LUCID_HOLD_DAYS)
    else:
        _send(mailboxes, message, sources)
    statements.insert(message)


def _role_in_thread(message: Message) -> str:
    replied = "SELECT true FROM network_message WHERE request_id = %s AND author_id = %s AND event_id IS NOT NULL"
    return (
        Message.Role.AMBIENT if statements.run(replied, message.request_id, message.author_id) else Message.Role.REPLY
    )


def _send(mailboxes: Mailboxes, message: Message, sources: Sequence[UUID]) -> None:
    message.state, message.expires_at = Message.State.SENT, None
    event = message.event = Event(author_id=message.author_id, subject=message.subject)
    if message.role == Message.Role.REQUEST:
        event.kind, event.text, event.sources = Event.Kind.REQUEST_PUBLISHED, message.text, [message.cause]
        statements.insert(event)
        message.request = _open_request(message, event)
        return
    after = 0.0
    if message.role == Message.Role.DIRECT:
        event.kind, event.text, event.sources = Event.Kind.DIRECT_SENT, message.text, [message.cause]
        event.reply_to = Event.objects.values_list("reply_to", flat=True).get(pk=message.cause)
    else:
        # The words stay in the contributions, so that deleting one input erases its offer and no other.
        is_reply = message.role == Message.Role.REPLY
        event.kind = Event.Kind.REPLY_SENT if is_reply else Event.Kind.AMBIENT_CONTRIBUTED
        event.reply_to, event.sources = message.cause if is_reply else None, list(sources)
        after = settings.LUCID_GATHER_SECONDS if is_reply else settings.LUCID_LISTEN_SECONDS
    statements.insert(event)
    assert message.recipient_id
    # A person sees at once what became of their words, so to refuse them would announce the block or the absence.
    if message.role == Message.Role.DIRECT and (
        not mailboxes.is_active(message.recipient_id) or message.recipient_id in blocked_peers(message.author_id)
    ):
        return
    mailboxes.deliver(event, to=message.recipient_id, lane=Delivery.Lane.PEER, after=after)


def _open_request(message: Message, event: Event) -> Request:
    end_request(interest_id=message.subject, state=Request.State.REPLACED)
    request = Request.objects.create(
        user_id=message.author_id, interest_id=message.subject, cause_id=message.cause, event=event, text=message.text
    )
    # Matching inside this transaction would miss an offer that is committing at the same moment.
    queue.send_after_commit("network.match_request", str(request.pk))
    return request
