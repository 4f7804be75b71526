"""A token or an invented secret is shown in the answer to the form that made it, and never again."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import redirect, render

from network.models import Sharing
from network.pages import sharing
from network.pages.views import PageRequest, action, after_first_visit, form_key, page
from network.webhooks import managing
from network.webhooks.models import Scheme, Webhook

RECENT = 10


@page
@after_first_visit
def webhooks(request: PageRequest) -> HttpResponse:
    stored = list(request.user.credentials.order_by("name").values_list("name", "name"))
    context = {
        "webhooks": request.user.webhooks.annotate(last_call=Max("receipts__created_at")).order_by("-created_at"),
        "schemes": Scheme.choices,
        "credentials": [("", "None"), *stored] if stored else [],
        "choices": sharing.FOR_INPUTS,
    }
    return render(request, "webhooks/webhooks.html", context)


@page
def webhook(request: PageRequest, id: UUID) -> HttpResponse:
    found = managing.own_webhook(viewer=request.user, webhook_id=id)
    context = {
        "webhook": found,
        "receipts": found.receipts.select_related("input").order_by("-created_at")[:RECENT],
        "refusals": found.refusals.all(),
        "sharers": found.credential.webhooks.exclude(pk=id) if found.credential else [],
        "choices": sharing.FOR_INPUTS,
        "max_bytes": settings.LUCID_MAX_WEBHOOK_BYTES,
        "per_minute": settings.LUCID_WEBHOOK_CALLS_PER_MINUTE,
    }
    return render(request, "webhooks/webhook.html", context)


@action
def create(request: PageRequest) -> HttpResponse:
    sent = {name: request.POST.get(name, "") for name in ("name", "scheme", "secret", "credential", "event_type")}
    invented = (
        "" if sent["scheme"] == Scheme.TOKEN or sent["secret"] or sent["credential"] else managing.invent_secret()
    )
    made, token = managing.create_webhook(
        user=request.user,
        name=sent["name"],
        scheme=sent["scheme"],
        secret=sent["secret"] or invented,
        credential=sent["credential"],
        event_type=sent["event_type"],
        sharing=request.POST.get("sharing", Sharing.NEVER),
        deduplicate="deduplicate" in request.POST,
        key=form_key(request),
    )
    # Stripe and Slack choose the secret themselves, Stripe only once it has the address.
    if invented and made.scheme in (Scheme.STRIPE, Scheme.SLACK):
        messages.success(request, "Now enter the signing secret from the sender, under “Replace the secret”.")
        invented = ""
    return _show_once(request, made, token or invented)


@action
def change(request: PageRequest, id: UUID) -> None:
    managing.change_webhook(
        webhook=managing.own_webhook(viewer=request.user, webhook_id=id),
        name=request.POST.get("name"),
        sharing=request.POST.get("sharing"),
        deduplicate="deduplicate" in request.POST,
    )
    messages.success(request, "Saved.")


@action
def rotate(request: PageRequest, id: UUID) -> HttpResponse:
    found = managing.own_webhook(viewer=request.user, webhook_id=id)
    token = managing.rotate_secret(
        webhook=found, secret=request.POST.get("secret", ""), overlap="overlap" in request.POST
    )
    messages.success(request, "Replaced.")
    return _show_once(request, found, token)


@action
def delete(request: PageRequest, id: UUID) -> HttpResponse:
    managing.delete_webhook(webhook=managing.own_webhook(viewer=request.user, webhook_id=id))
    messages.success(request, "Deleted. What it brought is still under Tell.")
    return redirect("webhooks")


def _show_once(request: PageRequest, found: Webhook, secret: str) -> HttpResponse:
    if not secret:
        return redirect("webhook", found.pk)
    return render(request, "webhooks/secret.html", {"webhook": found, "secret": secret})
