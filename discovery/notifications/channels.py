"""What a user can do with their channels."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from discovery.notifications.carriers import apps, mail, webhook
from discovery.notifications.carriers.failures import NotSent
from discovery.notifications.models import Channel
from network import rates
from network.addresses import MAX_URL, check_url
from network.credentials import Undecryptable, decrypt, encrypt
from network.mailboxes import acting_as, locked
from network.models import User
from network.refusals import Conflict, Invalid
from network.texts import clean_text
from network.tokens import digest

MAX_EMAIL = 254
CONFIRMATIONS_PER_USER = 5  # A day.
CONFIRMATIONS_PER_ADDRESS = 3


def own_channels(*, viewer: User) -> QuerySet[Channel]:
    return viewer.channels.order_by("created_at")


def own_channel(*, viewer: User, channel_id: object) -> Channel:
    return get_object_or_404(viewer.channels, pk=channel_id)


def add_channel(*, user: User, kind: str, address: str = "", pace: str = Channel.Pace.DIGEST) -> tuple[Channel, str]:
    """Also returns a webhook's signing secret, which is never shown again. No address means the account's e-mail."""
    _check_pace(pace)
    address, label = _clean_address(user, kind, address)
    secret = webhook.new_secret() if kind == Channel.Kind.WEBHOOK else ""
    channel = Channel(user=user, kind=kind, label=label, pace=pace)
    channel.address, channel.signing_secret = address and encrypt(address), secret and encrypt(secret)
    with acting_as(user):
        others = list(user.channels.all())
        if any(other.kind == kind and _has_address(other, address) for other in others):
            raise Conflict("You have added this one already.", field="address")
        if len(others) >= settings.LUCID_MAX_CHANNELS:
            raise Conflict(f"The limit is {settings.LUCID_MAX_CHANNELS} channels. Remove one first.")
        _start(channel)
    try:
        _ask_to_confirm(channel)
    except NotSent:
        remove_channel(channel=channel)
        raise
    return channel, secret


def set_pace(*, channel: Channel, pace: str) -> None:
    _check_pace(pace)
    with changing(channel):
        channel.pace = pace
        channel.save()


def turn_on(*, channel: Channel) -> None:
    """An address that is not the account's own is asked to confirm, again if need be."""
    with changing(channel):
        if channel.state == Channel.State.ON:
            return
        _start(channel)
    _ask_to_confirm(channel)


def confirm_channel(*, channel: Channel) -> None:
    with changing(channel):
        if channel.state != Channel.State.UNCONFIRMED:
            raise Conflict("This address is no longer waiting to be confirmed.")
        enter_state(channel, Channel.State.ON)


def turn_off(*, channel: Channel) -> None:
    with changing(channel):
        enter_state(channel, Channel.State.OFF)


def remove_channel(*, channel: Channel) -> None:
    with locked(channel.user_id):
        Channel.objects.filter(pk=channel.pk).delete()


def enter_state(channel: Channel, state: str) -> None:
    """News is written under the mailbox lock that this holds, so all of it falls cleanly before or after `since`."""
    channel.state, channel.batch, channel.lease, channel.failures, channel.failure = state, None, None, 0, ""
    channel.since = channel.not_before = timezone.now()
    channel.save()


@contextmanager
def changing(channel: Channel) -> Iterator[None]:
    with locked(channel.user_id):
        try:
            channel.refresh_from_db()
        except Channel.DoesNotExist:
            raise Conflict("This channel has been removed.") from None
        yield


def address_of_channel(channel: Channel) -> str:
    return reveal(channel.address) if channel.address else channel.user.email


def reveal(secret: str) -> str:
    try:
        return decrypt(secret)
    except Undecryptable:
        raise NotSent("Lucid's secret key has changed since this was added. Remove it and add it again.") from None


def _start(channel: Channel) -> None:
    if channel.kind == Channel.Kind.EMAIL and channel.address:
        what, day = "confirmation mails", 86_400
        rates.spend(what=what, who=str(channel.user_id), limit=CONFIRMATIONS_PER_USER, per_seconds=day)
        name, _, domain = reveal(channel.address).lower().rpartition("@")
        inbox = digest(f"{name.partition('+')[0].replace('.', '')}@{domain}")
        rates.spend(what=f"{what} to one address", who=inbox, limit=CONFIRMATIONS_PER_ADDRESS, per_seconds=day)
        enter_state(channel, Channel.State.UNCONFIRMED)
    else:
        enter_state(channel, Channel.State.ON)


def _ask_to_confirm(channel: Channel) -> None:
    if channel.state == Channel.State.UNCONFIRMED:
        mail.ask_to_confirm(channel=channel, address=address_of_channel(channel))


def _has_address(channel: Channel, address: str) -> bool:
    with suppress(Undecryptable):
        return (channel.address and decrypt(channel.address)) == address
    return False


def _check_pace(pace: str) -> None:
    if pace not in Channel.Pace.values:
        raise Invalid(f"Choose one of {', '.join(Channel.Pace.values)}.", field="pace")


def _clean_address(user: User, kind: str, address: str) -> tuple[str, str]:
    """The address as it is kept, and its label."""
    if kind not in Channel.Kind.values:
        raise Invalid(f"Choose one of {', '.join(Channel.Kind.values)}.", field="kind")
    if kind == Channel.Kind.EMAIL:
        return _clean_email(user, address)
    address = clean_text(address, field="address", limit=MAX_URL)
    if kind == Channel.Kind.APPRISE:
        return address, apps.check_address(address)
    address = check_url(address, field="address")
    host = urlsplit(address).hostname or ""
    with suppress(ValueError):
        return address, f"Webhook at {ip_address(host)}"
    # Some receivers put the secret in the first part of the name.
    return address, f"Webhook at {'…' + host.partition('.')[2] if host.count('.') > 1 else host}"


def _clean_email(user: User, address: str) -> tuple[str, str]:
    if not settings.LUCID_MAIL:
        raise Invalid(mail.NO_SERVER, field="address")
    address = clean_text(address, field="address", limit=MAX_EMAIL, optional=bool(user.email)).lower()
    if address in ("", user.email.lower()):
        return "", "Your account’s e-mail address"
    try:
        validate_email(address)
    except ValidationError:
        raise Invalid("This is not an e-mail address.", field="address") from None
    return address, f"{address[0]}…@{address.rpartition('@')[2]}"
