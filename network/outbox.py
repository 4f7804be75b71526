"""What a user can do about the words that left or wait to leave."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from network import offers, publishing
from network.blocks import blocked_peers
from network.mailboxes import Mailboxes, acting_as
from network.models import Delivery, Message, Request, User
from network.refusals import Conflict
from network.texts import clean_text

TOO_MANY_HELD = "too-many-held"


def own_messages(*, viewer: User) -> QuerySet[Message]:
    """A message whose words were all erased is no longer listed."""
    return Message.objects.filter(author=viewer).exclude(text="").order_by("-created_at")


def own_message(*, viewer: User, message_id: object) -> Message:
    return get_object_or_404(own_messages(viewer=viewer), pk=message_id)


def state_of(message: Message) -> str:
    """A hold is over when its time is up, even before the sweep has said so."""
    late = message.state == Message.State.HELD and message.expires_at and message.expires_at <= timezone.now()
    return Message.State.EXPIRED if late else message.state


def approve_message(*, message: Message, text: str | None = None) -> Message:
    """Send exactly these words, once. Approving the same words again changes nothing."""
    edited = None if text is None else clean_text(text, field="text", limit=settings.LUCID_MAX_MESSAGE)
    with _deciding(message) as mailboxes:
        if message.state == Message.State.SENT and edited in (None, message.text):
            return message
        _require_held(message)
        if not _can_leave(mailboxes, message):
            raise Conflict("This can no longer be delivered.")
        if edited is not None:
            message.text = edited
            message.removed = [removal for removal in message.removed if removal["text"] not in edited]
        publishing.send_approved(mailboxes, message=message)
    return message


def decline_message(*, message: Message) -> Message:
    with _deciding(message):
        if message.state != Message.State.DECLINED:
            _require_held(message)
            message.state = Message.State.DECLINED
            message.save(update_fields=["state"])
    return message


def withdraw_message(*, message: Message) -> Message:
    """Stop it going further. What a peer has already been told in a finding cannot be untold."""
    with _deciding(message) as mailboxes:
        if state_of(message) in (Message.State.DECLINED, Message.State.EXPIRED):
            raise Conflict(f"This never left: it was {state_of(message)}.")
        if message.role == Message.Role.REQUEST and message.request and message.request.state == Request.State.OPEN:
            publishing.end_request(interest_id=message.subject, state=Request.State.WITHDRAWN)
        if message.recipient_id and message.event_id:
            offers.recall(message.contributions.all())
            copies = Delivery.objects.filter(event=message.event_id)
            mailboxes.close(copies, of=message.recipient_id, outcome=Delivery.Outcome.WITHDRAWN)
        message.state = Message.State.WITHDRAWN
        message.save(update_fields=["state"])
    return message


def expire_holds() -> None:
    Message.objects.filter(state=Message.State.HELD, expires_at__lte=timezone.now()).update(state=Message.State.EXPIRED)


@contextmanager
def _deciding(message: Message) -> Iterator[Mailboxes]:
    with acting_as(message.author, message.recipient_id) as mailboxes:
        # The row lock is for `expire_holds`, which takes no mailbox.
        message.refresh_from_db(from_queryset=Message.objects.select_for_update(no_key=True))
        yield mailboxes
        mailboxes.unpark(Delivery.objects.filter(reason=TOO_MANY_HELD), of=message.author_id)


def _can_leave(mailboxes: Mailboxes, message: Message) -> bool:
    if message.role == Message.Role.REQUEST:
        return True
    if message.role == Message.Role.DIRECT:
        # To someone out of reach it leaves and never arrives, which looks like silence.
        return message.recipient_id is not None
    return mailboxes.is_active(message.recipient_id) and message.recipient_id not in blocked_peers(message.author_id)


def _require_held(message: Message) -> None:
    if (state := state_of(message)) == Message.State.EXPIRED:
        raise Conflict("This has expired: it waited too long, or the request that it was for has ended.")
    if state != Message.State.HELD:
        raise Conflict(f"This is no longer waiting for approval: it was {state}.")
