"""The signed links in e-mails. They name a channel, and hold no address."""

from datetime import timedelta

from django.core import signing

from discovery.notifications.models import Channel
from discovery.notifications.news import address_of
from network.models import User

CONFIRMATION_LIFETIME = timedelta(days=2)


def unsubscribing_link(channel: Channel) -> str:
    return address_of("unsubscribe-channel", signing.Signer(salt="notifications.unsubscribe").sign(channel.pk.hex))


def channel_to_unsubscribe(secret: str) -> Channel | None:
    try:
        return Channel.objects.filter(pk=signing.Signer(salt="notifications.unsubscribe").unsign(secret)).first()
    except signing.BadSignature:
        return None


def confirming_link(channel: Channel) -> str:
    return address_of("confirm-channel", _confirmer(channel).sign(channel.pk.hex))


def channel_to_confirm(*, viewer: User, secret: str) -> Channel | None:
    """Only its owner can confirm, so that a mistyped address cannot help itself to their findings."""
    for channel in viewer.channels.filter(state=Channel.State.UNCONFIRMED):
        try:
            _confirmer(channel).unsign(secret, max_age=CONFIRMATION_LIFETIME)
        except signing.BadSignature:
            continue
        return channel
    return None


def _confirmer(channel: Channel) -> signing.TimestampSigner:
    """With `since` in it, a link is spent once the channel's state has changed."""
    return signing.TimestampSigner(salt=f"notifications.confirm:{channel.pk}:{channel.since.timestamp()}")
