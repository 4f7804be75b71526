"""What happens when a sender calls a webhook's address."""

from contextlib import suppress
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import IntegrityError
from django.db.models import F
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.views.decorators.csrf import csrf_exempt

from network import rates
from network.credentials import Undecryptable, decrypt
from network.inputs import add_input
from network.mailboxes import locked
from network.models import Event
from network.refusals import TooFast
from network.webhooks.models import Reason, Receipt, RefusalCount, Scheme, Webhook
from network.webhooks.payloads import SLACK_SECRETS, allowed_headers, read_payload
from network.webhooks.signatures import Refused, verify
from network.webhooks.summaries import describe_call

WEBHOOK_RECEIVED = "webhook-received"
RECEIPTS_KEPT = timedelta(days=30)
# Without an id, only a quick repeat of the same body is taken for a resend.
SAME_BODY_WINDOW = timedelta(minutes=10)
ID_HEADERS = ("Webhook-Id", "X-GitHub-Delivery", "Idempotency-Key")
ID_FIELDS: dict[str, str] = {Scheme.STRIPE: "id", Scheme.SLACK: "event_id"}


@csrf_exempt
@login_not_required
def receive(request: HttpRequest, address: str) -> JsonResponse:
    """Every refusal is the same answer, so a stranger cannot even learn that the address exists."""
    if webhook := _find(address):
        try:
            return JsonResponse(_answer(webhook, request))
        except Refused as refused:
            _count(webhook, refused.reason)
    return JsonResponse({"detail": "Refused.", "errors": {}}, status=401, headers={"WWW-Authenticate": "Bearer"})


def _find(address: str) -> Webhook | None:
    try:
        webhook_id = UUID(address.removesuffix("/"))
    except ValueError:
        return None
    return Webhook.objects.select_related("user", "credential").filter(pk=webhook_id).first()


def _answer(webhook: Webhook, request: HttpRequest) -> dict[str, Any]:
    if request.method != "POST":
        raise Refused(Reason.NOT_POST)
    body = request.read(settings.LUCID_MAX_WEBHOOK_BYTES + 1)
    if len(body) > settings.LUCID_MAX_WEBHOOK_BYTES:
        raise Refused(Reason.TOO_LARGE)
    verify(scheme=webhook.scheme, secrets=_secrets(webhook), headers=request.headers, body=body)
    # Counted only now, so that a stranger cannot use up the real sender's allowance.
    try:
        rates.spend(what="webhook calls", who=str(webhook.pk), limit=settings.LUCID_WEBHOOK_CALLS_PER_MINUTE)
    except TooFast:
        raise Refused(Reason.TOO_FAST) from None
    headers = allowed_headers(request.headers)
    payload = read_payload(body, content_type=headers.get("Content-Type", ""))
    if webhook.scheme == Scheme.SLACK and isinstance(payload, dict):
        if payload.get("type") == "url_verification":
            return {"challenge": payload.get("challenge")}
        payload = {name: value for name, value in payload.items() if name not in SLACK_SECRETS}
    return {"duplicate": not _accept(webhook, headers, payload, body)}


def _secrets(webhook: Webhook) -> list[str]:
    holder = webhook.credential or webhook
    stored = [holder.secret, *([holder.old_secret] if holder.old_until and holder.old_until > timezone.now() else [])]
    if not webhook.credential:
        return stored
    secrets = []
    for token in stored:
        with suppress(Undecryptable):
            secrets.append(decrypt(token))
    if not secrets:
        raise Refused(Reason.UNREADABLE_SECRET)
    return secrets


def _accept(webhook: Webhook, headers: dict[str, str], payload: Any, body: bytes) -> bool:
    """Returns whether it was new."""
    words = describe_call(name=webhook.name, scheme=webhook.scheme, headers=headers, payload=payload)
    call_id = _call_id(webhook, headers, payload)
    fingerprint = salted_hmac(str(webhook.pk), call_id or body, algorithm="sha256").hexdigest()
    with locked(webhook.user_id) as mailboxes:
        current = Webhook.objects.filter(pk=webhook.pk).first()
        if current is None or not mailboxes.is_active(webhook.user_id):
            raise Refused(Reason.USER_DISABLED)
        now = timezone.now()
        current.receipts.filter(created_at__lt=now - RECEIPTS_KEPT).delete()
        since = now - (RECEIPTS_KEPT if call_id else SAME_BODY_WINDOW)
        earlier = current.receipts.filter(fingerprint=fingerprint, created_at__gte=since)
        if current.deduplicate and earlier.update(resends=F("resends") + 1):
            return False
        told, _ = add_input(mailboxes, user=webhook.user, text=words.text, sharing=current.sharing, origin="webhook")
        Event.objects.create(
            kind=WEBHOOK_RECEIVED,
            author=webhook.user,
            subject=told.pk,
            text=words.summary,
            payload={"type": current.event_type, "summary": words.summary, "headers": headers, "payload": payload},
        )
        Receipt.objects.create(webhook=current, input=told, fingerprint=fingerprint)
        return True


def _call_id(webhook: Webhook, headers: dict[str, str], payload: Any) -> str:
    if webhook.scheme in ID_FIELDS:
        return str(payload.get(ID_FIELDS[webhook.scheme]) or "") if isinstance(payload, dict) else ""
    return next((headers[name] for name in ID_HEADERS if headers.get(name)), "")


def _count(webhook: Webhook, reason: Reason) -> None:
    with suppress(IntegrityError):  # The webhook has just been deleted.
        RefusalCount.objects.bulk_create([RefusalCount(webhook=webhook, reason=reason)], ignore_conflicts=True)
        webhook.refusals.filter(reason=reason).update(count=F("count") + 1, last_at=timezone.now())
