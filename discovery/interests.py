"""Saving, changing, checking, pausing, closing and deleting an interest."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.shortcuts import get_object_or_404
from django.utils import timezone

from discovery.models import Interest
from network import events, publishing
from network.mailboxes import Mailboxes, acting_as
from network.models import Contribution, Delivery, Event, Message, Request, User
from network.refusals import Conflict, TooFast
from network.shares import erasers
from network.texts import clean_key, clean_sharing, clean_text

CAUSES = (Event.Kind.INTEREST_SAVED, Event.Kind.CHECK_ASKED)


def own_interest(*, viewer: User, interest_id: object) -> Interest:
    return get_object_or_404(Interest, user=viewer, pk=interest_id)


def save_interest(
    *, user: User, text: str, key: str = "", sharing: str | None = None, wording: str = ""
) -> tuple[Interest, bool]:
    """Returns the interest, and whether it is new."""
    text, wording, key = _clean_interest(text), _clean_wording(wording), clean_key(key)
    payload = {"sharing": None if sharing is None else clean_sharing(sharing), "wording": wording}
    kind = Event.Kind.INTEREST_SAVED
    with acting_as(user) as mailboxes:
        if earlier := events.first_use(user=user, key=key, kind=kind, text=text, payload=payload):
            return own_interest(viewer=user, interest_id=earlier.subject), False
        _require_room(user)
        interest = Interest(id=uuid4(), user=user, text=text, wording=wording, sharing=sharing or user.sharing)
        _open_cycle(mailboxes, interest, kind=kind, text=text, payload=payload, key=key)
        return interest, True


def edit_interest(
    *, interest: Interest, text: str | None = None, sharing: str | None = None, wording: str | None = None
) -> Interest:
    """The old request ends at once, because the edit may be there to take a word back."""
    with changing(interest) as mailboxes:
        before = (interest.text, interest.sharing, interest.wording)
        if text is not None and (text := _clean_interest(text)) != interest.text:
            interest.text, interest.wording = text, ""
        if sharing is not None:
            interest.sharing = clean_sharing(sharing)
        if wording is not None:
            interest.wording = _clean_wording(wording)
        if before == (interest.text, interest.sharing, interest.wording):
            return interest
        publishing.end_request(interest_id=interest.pk, state=Request.State.REPLACED)
        if interest.state == Interest.State.OPEN:
            _open_cycle(mailboxes, interest, kind=Event.Kind.INTEREST_SAVED, text=interest.text)
        interest.save()
        if interest.text != before[0]:
            review_again(mailboxes, interest=interest)
        return interest


def check_interest(*, interest: Interest, key: str = "") -> Event:
    with changing(interest) as mailboxes:
        return open_check(mailboxes, interest=interest, key=key)


def open_check(mailboxes: Mailboxes, *, interest: Interest, key: str = "") -> Event:
    """`check_interest` for a caller that holds the mailbox, and has read the interest under it."""
    key, kind = clean_key(key), Event.Kind.CHECK_ASKED
    if earlier := events.first_use(user=interest.user, key=key, kind=kind, text="", payload={}, subject=interest.pk):
        return earlier
    if interest.state != Interest.State.OPEN:
        raise Conflict(f"This interest is {interest.state}. Open it again first.")
    return _open_cycle(mailboxes, interest, kind=kind, key=key)


def pause_interest(*, interest: Interest) -> None:
    """Its request is withdrawn. Replies that have already come wait, parked."""
    with changing(interest) as mailboxes:
        if interest.state == Interest.State.CLOSED:
            _require_room(interest.user)
        _stop(mailboxes, interest, Interest.State.PAUSED)


def close_interest(*, interest: Interest) -> None:
    """The same as a pause, but it no longer counts towards the limit. Its findings stay."""
    with changing(interest) as mailboxes:
        _stop(mailboxes, interest, Interest.State.CLOSED)


def reopen_interest(*, interest: Interest) -> None:
    with changing(interest) as mailboxes:
        if interest.state == Interest.State.OPEN:
            return
        if interest.state == Interest.State.CLOSED:
            _require_room(interest.user)
        interest.state = Interest.State.OPEN
        _open_cycle(mailboxes, interest, kind=Event.Kind.CHECK_ASKED)
        mailboxes.unpark(Delivery.objects.filter(event__subject=interest.pk), of=interest.user_id)


def delete_interest(*, interest: Interest) -> None:
    """Erases its words, request, guidance, notes and findings, here and in every peer's mailbox."""
    with changing(interest) as mailboxes:
        _stop(mailboxes, interest, Interest.State.CLOSED)
        mail = Delivery.objects.filter(event__subject=interest.pk)
        mailboxes.close(mail, of=interest.user_id, outcome=Delivery.Outcome.WITHDRAWN)
        Request.objects.filter(interest_id=interest.pk).update(text="")
        Message.objects.filter(subject=interest.pk, author=interest.user).update(text="", removed=[])
        events.blank(Event.objects.filter(subject=interest.pk, author=interest.user))
        for erase in erasers("erase_interest"):
            erase(mailboxes, interest)
        interest.delete()


@contextmanager
def changing(interest: Interest) -> Iterator[Mailboxes]:
    with acting_as(interest.user) as mailboxes:
        try:
            interest.refresh_from_db()
        except Interest.DoesNotExist:
            raise Conflict("This interest has been deleted.") from None
        yield mailboxes


def review_again(mailboxes: Mailboxes, *, interest: Interest) -> None:
    """Deliver once more what was rejected under an earlier understanding.

    A peer sends an offer to an interest only once, so this reaches back past the current cycle too.
    """
    rejected = Contribution.objects.filter(interest_id=interest.pk, outcome=Contribution.Outcome.REJECTED)
    # Feeds bring their rejected entries back themselves, within their daily cap.
    latest = list(rejected.exclude(author=None).select_related("event").order_by("-created_at")[:200])
    rejected.filter(pk__in=[one.pk for one in latest]).update(outcome=Contribution.Outcome.PENDING, reason="")
    for event in dict.fromkeys(one.event for one in reversed(latest) if one.event):
        mailboxes.deliver(event, to=interest.user_id, lane=Delivery.Lane.PEER)


def _open_cycle(mailboxes: Mailboxes, interest: Interest, **fields: Any) -> Event:
    today = Event.objects.filter(
        author=interest.user, kind__in=CAUSES, created_at__gt=timezone.now() - timedelta(days=1)
    )
    if today.count() >= settings.LUCID_REQUESTS_PER_DAY:
        raise TooFast(f"The limit is {settings.LUCID_REQUESTS_PER_DAY:,} requests a day. Try again later.")
    _supersede(mailboxes, interest)
    interest.cause = Event.objects.create(author=interest.user, subject=interest.pk, **fields)
    interest.save()
    mailboxes.deliver(interest.cause, to=interest.user_id, lane=Delivery.Lane.INTEREST)
    return interest.cause


def _supersede(mailboxes: Mailboxes, interest: Interest) -> None:
    if interest.cause_id:
        earlier = Delivery.objects.filter(event=interest.cause_id)
        mailboxes.close(earlier, of=interest.user_id, outcome=Delivery.Outcome.SUPERSEDED)
        publishing.drop_held_request(interest_id=interest.pk)


def _stop(mailboxes: Mailboxes, interest: Interest, state: Interest.State) -> None:
    _supersede(mailboxes, interest)
    publishing.end_request(interest_id=interest.pk, state=Request.State.WITHDRAWN)
    interest.state = state
    interest.save()


def _require_room(user: User) -> None:
    if user.interests.exclude(state=Interest.State.CLOSED).count() >= settings.LUCID_OPEN_INTERESTS:
        raise TooFast(f"The limit is {settings.LUCID_OPEN_INTERESTS} open interests. Close one first.")


def _clean_interest(text: str) -> str:
    return clean_text(text, field="text", limit=settings.LUCID_MAX_INTEREST)


def _clean_wording(wording: str) -> str:
    return clean_text(wording, field="wording", limit=settings.LUCID_MAX_MESSAGE, optional=True)
