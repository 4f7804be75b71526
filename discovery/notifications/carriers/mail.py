"""Mail through the operator's server. Every message can unsubscribe."""

from collections.abc import Mapping
from email.utils import parseaddr
from uuid import UUID, uuid4

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string

from discovery.notifications import links
from discovery.notifications.carriers.failures import NotSent
from discovery.notifications.models import Channel
from discovery.notifications.news import Bulletin, address_of
from network.sign_in import mail

NO_SERVER = "This Lucid's operator has not set up e-mail."
MOST_SHOWN = 30


def send(*, channel: Channel, address: str, bulletin: Bulletin) -> None:
    shown = {
        "items": bulletin.items[:MOST_SHOWN],
        "more": len(bulletin.items[MOST_SHOWN:]),
        "home": address_of("home"),
        "choices": address_of("notifications"),
    }
    _send(channel, address, "news", subject=bulletin.subject, id=bulletin.id, shown=shown)


def ask_to_confirm(*, channel: Channel, address: str) -> None:
    """It may reach a stranger, so it has no word that the user chose, not even their name."""
    shown = {"link": links.confirming_link(channel)}
    _send(channel, address, "confirm", subject="Confirm this address for Lucid", id=uuid4(), shown=shown)


def _send(
    channel: Channel, address: str, template: str, *, subject: str, id: UUID, shown: Mapping[str, object]
) -> None:
    if not settings.LUCID_MAIL:
        raise NotSent(NO_SERVER)
    if not address:
        raise NotSent("Your account has no e-mail address.")
    unsubscribe = links.unsubscribing_link(channel)
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2].encode("idna").decode()
    headers = {
        "Message-ID": f"<{id.hex}@{domain}>",
        "Auto-Submitted": "auto-generated",
        "List-Unsubscribe": f"<{unsubscribe}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    text, html = (
        render_to_string(f"notifications/mail/{template}.{form}", {**shown, "unsubscribe": unsubscribe})
        for form in ("txt", "html")
    )
    message = EmailMultiAlternatives(subject, text, to=[address], headers=headers, alternatives=[(html, "text/html")])
    if not mail.send([message]):
        raise NotSent("The mail server did not take the message.")
