"""What users tell their agents. Every ingress ends at `tell_agent`."""

from uuid import uuid4

from django.conf import settings
from django.shortcuts import get_object_or_404

from network import events, offers
from network.mailboxes import Mailboxes, acting_as
from network.models import Delivery, Event, Input, Sharing, User
from network.refusals import Conflict
from network.shares import erasers
from network.texts import clean_key, clean_sharing, clean_text


def own_input(*, viewer: User, input_id: object) -> Input:
    return get_object_or_404(Input, user=viewer, pk=input_id)


def tell_agent(
    *, user: User, text: str, key: str = "", sharing: str | None = None, origin: str = "typed"
) -> tuple[Input, bool]:
    """Returns the input, and whether it is new."""
    with acting_as(user) as mailboxes:
        return add_input(mailboxes, user=user, text=text, key=key, sharing=sharing, origin=origin)


def add_input(
    mailboxes: Mailboxes, *, user: User, text: str, key: str = "", sharing: str | None = None, origin: str = "typed"
) -> tuple[Input, bool]:
    """`tell_agent` for a caller that already holds the mailbox, to store more in the same transaction."""
    text, key = clean_text(text, field="text", limit=settings.LUCID_MAX_INPUT), clean_key(key)
    payload = {} if sharing is None else {"sharing": clean_sharing(sharing)}
    if earlier := events.first_use(user=user, key=key, kind=Event.Kind.INPUT_TOLD, text=text, payload=payload):
        return own_input(viewer=user, input_id=earlier.subject), False
    input_id = uuid4()
    event = Event.objects.create(
        kind=Event.Kind.INPUT_TOLD, author=user, subject=input_id, text=text, payload=payload, key=key
    )
    told = Input.objects.create(
        id=input_id, user=user, event=event, text=text, sharing=sharing or user.sharing, origin=origin
    )
    _ask_for_offers(mailboxes, told)
    return told, True


def edit_input(*, told: Input, text: str | None = None, sharing: str | None = None) -> Input:
    """New words replace the old offers. Between `auto` and `ask` the offers stay, and only their leaving changes."""
    with acting_as(told.user) as mailboxes:
        current = Input.objects.filter(pk=told.pk).first()
        if current is None:
            raise Conflict("This has been deleted.")
        text = current.text if text is None else clean_text(text, field="text", limit=settings.LUCID_MAX_INPUT)
        sharing = current.sharing if sharing is None else clean_sharing(sharing)
        start_over = text != current.text or (sharing == Sharing.NEVER) != (current.sharing == Sharing.NEVER)
        if text != current.text:
            current.event = Event.objects.create(
                kind=Event.Kind.INPUT_TOLD, author=told.user, subject=told.pk, text=text, reply_to=current.event_id
            )
        current.text, current.sharing = text, sharing
        current.save()
        if start_over:
            _stop_preparing(mailboxes, current, Delivery.Outcome.SUPERSEDED)
            offers.withdraw(current.offers.all())
            _ask_for_offers(mailboxes, current)
        return current


def delete_input(*, told: Input) -> None:
    with acting_as(told.user) as mailboxes:
        _stop_preparing(mailboxes, told, Delivery.Outcome.WITHDRAWN)
        offers.erase(told.offers.all())
        events.blank(Event.objects.filter(author=told.user, subject=told.pk))
        for erase in erasers("erase_input"):
            erase(mailboxes, told)
        Input.objects.filter(pk=told.pk).delete()


def _ask_for_offers(mailboxes: Mailboxes, told: Input) -> None:
    # A `never` input is not delivered at all, so no brain, and no hosted model, is ever shown it.
    if told.sharing != Sharing.NEVER:
        mailboxes.deliver(told.event, to=told.user_id, lane=Delivery.Lane.INPUT)


def _stop_preparing(mailboxes: Mailboxes, told: Input, outcome: Delivery.Outcome) -> None:
    mailboxes.close(Delivery.objects.filter(event__subject=told.pk), of=told.user_id, outcome=outcome)
