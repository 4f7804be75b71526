"""Creating, changing and deleting webhooks and their secrets. No agent has a tool that leads here."""

import base64
import re
import secrets
from datetime import timedelta

from django.conf import settings
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.text import slugify

from network.credentials import encrypt
from network.mailboxes import acting_as
from network.models import Sharing, User
from network.refusals import Conflict, Invalid
from network.texts import clean_line, clean_sharing, clean_text
from network.tokens import digest
from network.webhooks.models import Credential, Scheme, Webhook
from network.webhooks.signatures import standard_key

OVERLAP = timedelta(days=1)
MAX_SECRET = 500
_EVENT_TYPE = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*")


def own_webhook(*, viewer: User, webhook_id: object) -> Webhook:
    return get_object_or_404(viewer.webhooks.select_related("credential"), pk=webhook_id)


def create_webhook(
    *,
    user: User,
    name: str,
    scheme: str,
    secret: str = "",
    credential: str = "",
    event_type: str = "",
    sharing: str = Sharing.NEVER,
    deduplicate: bool = True,
    key: str = "",
) -> tuple[Webhook, str]:
    """Returns the webhook, and its token if it has one. `credential` names a stored secret, or the new `secret`."""
    name = clean_line(name, field="name")
    if scheme not in Scheme.values:
        raise Invalid(f"Choose one of {', '.join(Scheme.values)}.", field="scheme")
    event_type = clean_line(event_type, field="event_type", optional=True)
    if event_type and not _EVENT_TYPE.fullmatch(event_type):
        raise Invalid("Use letters, digits, dots and dashes, as in build.finished.", field="event_type")
    webhook = Webhook(user=user, name=name, scheme=scheme, deduplicate=deduplicate, key=key)
    webhook.sharing, token = clean_sharing(sharing), ""
    with acting_as(user):
        if key and user.webhooks.filter(key=key).exists():
            raise Conflict("This webhook has been made already. If you missed its secret, replace that on its page.")
        if user.webhooks.count() >= settings.LUCID_WEBHOOKS_PER_USER:
            raise Conflict(f"The limit is {settings.LUCID_WEBHOOKS_PER_USER} webhooks. Delete one first.")
        webhook.event_type = event_type or _unused_event_type(user, name)
        if scheme == Scheme.TOKEN:
            token = _new_token(secret or credential)
            webhook.secret = digest(token)
        else:
            webhook.credential = _credential(webhook, name=credential, secret=secret)
        webhook.save()
    return webhook, token


def change_webhook(
    *, webhook: Webhook, name: str | None = None, sharing: str | None = None, deduplicate: bool | None = None
) -> Webhook:
    """A change of sharing holds for later calls."""
    with acting_as(webhook.user):
        current = own_webhook(viewer=webhook.user, webhook_id=webhook.pk)
        current.name = current.name if name is None else clean_line(name, field="name")
        current.sharing = current.sharing if sharing is None else clean_sharing(sharing)
        current.deduplicate = current.deduplicate if deduplicate is None else deduplicate
        current.save()
    return current


def rotate_secret(*, webhook: Webhook, secret: str = "", overlap: bool = False) -> str:
    """Returns the new token, if it uses one. A credential changes for every webhook that names it."""
    with acting_as(webhook.user):
        current = own_webhook(viewer=webhook.user, webhook_id=webhook.pk)
        holder, token = current.credential or current, ""
        if current.credential:
            schemes = set(current.credential.webhooks.values_list("scheme", flat=True))
            stored = encrypt(_clean_secret(secret, schemes))
        else:
            token = _new_token(secret)
            stored = digest(token)
        holder.old_secret, holder.old_until = (holder.secret, timezone.now() + OVERLAP) if overlap else ("", None)
        holder.secret = stored
        holder.save()
    return token


def delete_webhook(*, webhook: Webhook) -> None:
    """Its inputs stay. A secret goes with the last webhook that names it."""
    with acting_as(webhook.user):
        Webhook.objects.filter(pk=webhook.pk).delete()
        webhook.user.credentials.filter(webhooks=None).delete()


def invent_secret() -> str:
    """In the form that Standard Webhooks asks for, which suits any sender that lets the user choose."""
    return f"whsec_{base64.b64encode(secrets.token_bytes(24)).decode()}"


def _unused_event_type(user: User, name: str) -> str:
    """Webhooks of one type set off the same triggers, which only a user who names the type can mean."""
    taken, stem = set(user.webhooks.values_list("event_type", flat=True)), slugify(name) or "webhook"
    types = [stem, *(f"{stem[:90]}-{number}" for number in range(2, len(taken) + 3))]
    return next(one for one in types if one not in taken)


def _new_token(unwanted_secret: str) -> str:
    if unwanted_secret:
        raise Invalid("Lucid makes the token itself. A secret is for a sender that signs.", field="secret")
    return f"lucid_hook_{secrets.token_urlsafe(32)}"


def _credential(webhook: Webhook, *, name: str, secret: str) -> Credential:
    name = clean_line(name, field="credential", optional=True)
    stored = {credential.name: credential for credential in webhook.user.credentials.all()}
    if name and not secret:
        if name not in stored:
            raise Invalid("You have no secret of this name. Give the secret too, to store it.", field="credential")
        if webhook.scheme == Scheme.STANDARD and not stored[name].webhooks.filter(scheme=Scheme.STANDARD).exists():
            raise Invalid("Standard Webhooks needs a secret of its own form.", field="credential")
        return stored[name]
    if name in stored:
        raise Conflict("You have a secret of this name. Leave the new one out, or rename it.", field="credential")
    names = [name or webhook.name, *(f"{webhook.name[:90]} {number}" for number in range(2, len(stored) + 3))]
    return webhook.user.credentials.create(
        name=next(one for one in names if one not in stored), secret=encrypt(_clean_secret(secret, {webhook.scheme}))
    )


def _clean_secret(secret: str, schemes: set[str]) -> str:
    if not secret.strip():
        raise Invalid("Give the secret that the sender signs with.", field="secret")
    secret = clean_text(secret, field="secret", limit=MAX_SECRET)
    try:
        if Scheme.STANDARD not in schemes or standard_key(secret):
            return secret
    except ValueError:
        pass
    raise Invalid("A Standard Webhooks secret is whsec_ followed by base64.", field="secret")
