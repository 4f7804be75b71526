from django.test import override_settings

from discovery.notifications.atom import issue_feed
from discovery.notifications.channels import add_channel
from discovery.notifications.discretion import set_discreet
from discovery.notifications.hours import set_hours
from discovery.notifications.notices import notify
from discovery.notifications.sending import claim_channel


def plant(owner, peer, secret):
    """The channel is mail, which the tests keep in memory, so that walking its routes connects to nothing."""
    with override_settings(LUCID_MAIL=True):
        channel, _ = add_channel(user=owner, kind="email", address=f"me@{secret}.example", pace="at-once")
    owner.channels.update(state="on")
    notify(user=owner, text=f"Water the {secret}.", key=secret)
    claim_channel(channel_id=channel.pk)
    set_hours(user=owner, digest_at="07:30", quiet_from="22:00", quiet_until="07:00")
    set_discreet(interest=owner.interests.earliest("created_at"), discreet=True)
    issue_feed(user=owner)
    return [channel.pk, owner.notices.latest("created_at").pk]
