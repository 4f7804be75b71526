"""The mail that lets people in. A template's first line is its subject."""

import logging
import smtplib
import threading
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage, get_connection
from django.db import connection
from django.template.loader import render_to_string
from django.urls import reverse

from network import rates
from network.mailboxes import acting_as
from network.models import SignInLink, User
from network.refusals import Refusal
from network.tokens import digest, issue_sign_in_link

logger = logging.getLogger(__name__)

MAILS_PER_HOUR = 5
CONFIRMATION_LIFETIME = timedelta(days=1)


class NotSent(Refusal):
    status = 502


def compose(template: str, *, to: str, **values: object) -> EmailMessage:
    subject, _, body = render_to_string(f"sign_in/mail/{template}.txt", values).strip().partition("\n")
    return EmailMessage(subject, body.strip() + "\n", to=[to], headers={"Auto-Submitted": "auto-generated"})


def send(messages: list[EmailMessage]) -> set[str]:
    """Returns the addresses that the server took."""
    taken = set()
    try:
        with get_connection() as server:
            for message in messages:
                with suppress(smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError, ValueError):
                    server.send_messages([message])
                    taken.add(message.to[0])
    except OSError as error:
        logger.warning("Mail was not sent (%s); run `lucid doctor`.", type(error).__name__)
    return taken


def mail_sign_in_link(*, email: str) -> None:
    """All that depends on whether the address is a member's happens after the answer, so not even timing tells."""
    _spend_mail(digest(email))
    threading.Thread(target=_mail_members, args=[email], name="sign-in-mail").start()


def ask_to_confirm_address(*, user: User, email: str) -> None:
    _spend_mail(str(user.pk))
    secret = signing.dumps(email, salt=_salt(user))
    link = f"{settings.LUCID_PUBLIC_URL}{reverse('confirm-address', args=[secret])}"
    if not send([compose("confirm_address", to=email, link=link)]):
        raise NotSent("The mail server did not take the message. Check the address, or try again later.")


def address_to_confirm(*, user: User, secret: str) -> str | None:
    try:
        return str(signing.loads(secret, salt=_salt(user), max_age=CONFIRMATION_LIFETIME))
    except signing.BadSignature:
        return None


def set_address(*, user: User, email: str) -> None:
    """Links that went to the old address stop working."""
    with acting_as(user):
        User.objects.filter(pk=user.pk).update(email=email)
        SignInLink.objects.filter(user=user).delete()


def _mail_members(email: str) -> None:
    try:
        members = User.objects.filter(email=email, status=User.Status.ACTIVE)
        if settings.LUCID_GOOGLE:
            # An address can pass to someone else, who must not get into an account that is bound to Google.
            members = members.filter(socialaccount=None)
        if messages := [compose("link", to=email, member=one, link=issue_sign_in_link(user=one)) for one in members]:
            send(messages)
    except Exception:
        logger.exception("A sign-in link was not mailed.")
    finally:
        connection.close()


def _spend_mail(who: str) -> None:
    rates.spend(what="mailed links", who=who, limit=MAILS_PER_HOUR, per_seconds=3600)


def _salt(user: User) -> str:
    """With the present address in it, a confirmation is spent once the address has changed."""
    return f"address:{user.pk}:{user.email}"
