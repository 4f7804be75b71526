"""A user's private Atom feed. Whoever has its address can read it, so only a digest of the secret is kept."""

import secrets
from html import escape

from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.feedgenerator import Atom1Feed

from discovery.notifications.models import AtomFeed
from discovery.notifications.news import address_of, describe_news
from network import rates
from network.mailboxes import acting_as
from network.models import User
from network.tokens import digest

MOST_ENTRIES = 50
READS_PER_MINUTE = 30


def issue_feed(*, user: User) -> str:
    """Any earlier address stops working."""
    secret = secrets.token_urlsafe(32)
    with acting_as(user):
        AtomFeed(user=user, digest=digest(secret), created_at=timezone.now()).save()
    return address_of("atom-feed", secret)


def revoke_feed(*, user: User) -> None:
    AtomFeed.objects.filter(user=user).delete()


def write_feed(*, secret: str) -> str:
    own = get_object_or_404(AtomFeed, digest=digest(secret), user__status=User.Status.ACTIVE)
    rates.spend(what="readings of a feed", who=own.digest, limit=READS_PER_MINUTE)
    feed = Atom1Feed(
        title="Lucid", link=address_of("home"), description="", author_name="Lucid", feed_guid=f"urn:lucid:{own.digest}"
    )
    for item in describe_news(user=own.user, most=MOST_ENTRIES):
        # Readers take a summary as HTML, so it is escaped once for them and once more for XML.
        summary = "".join(f"<p>{escape(line)}</p>" for line in (item.text, item.source) if line)
        summary += f'<p><a href="{escape(item.article)}">Read the article</a></p>' if item.article else ""
        feed.add_item(item.title, item.link, summary, unique_id=item.id.urn, updateddate=item.at)
    return feed.writeString("utf-8")
