from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from discovery.interests import own_interest
from discovery.models import Interest
from discovery.notifications import atom, channels, links, notices
from discovery.notifications.carriers.apps import NAMES
from discovery.notifications.discretion import set_discreet
from discovery.notifications.hours import hours_of, set_hours
from discovery.notifications.models import AtomFeed, Channel
from discovery.notifications.projections import describe_channels
from discovery.notifications.sending import send_test
from discovery.pages.asking import asked
from network.pages.views import PageRequest, action, page

CHECK_YOUR_MAIL = "Lucid has mailed a link to that address. Open it to confirm."


@page
def notifications(request: PageRequest) -> HttpResponse:
    shown = {
        "channels": describe_channels(channels.own_channels(viewer=request.user)),
        "hours": hours_of(request.user),
        "feed": AtomFeed.objects.filter(user=request.user).first(),
        "mail": settings.LUCID_MAIL,
        "paces": Channel.Pace.choices,
        "apps": NAMES,
    }
    return render(request, "notifications/notifications.html", shown)


@action
def add(request: PageRequest, kind: str) -> HttpResponse | None:
    address, pace = request.POST.get("address", ""), request.POST.get("pace", Channel.Pace.DIGEST)
    channel, secret = channels.add_channel(user=request.user, kind=kind, address=address, pace=pace)
    if secret:
        words = "Your receiver checks each request’s signature with it, as Standard Webhooks describes."
        return _show_once(request, "The webhook’s signing secret", words, secret)
    _say_started(request, channel)
    return None


@action
def change(request: PageRequest, id: UUID, move: str) -> None:
    channel = channels.own_channel(viewer=request.user, channel_id=id)
    match move:
        case "test":
            send_test(channel=channel)
            messages.success(request, "The test was sent.")
        case "on":
            channels.turn_on(channel=channel)
            _say_started(request, channel)
        case "off":
            channels.turn_off(channel=channel)
        case "pace":
            channels.set_pace(channel=channel, pace=request.POST.get("pace", ""))
        case "remove":
            channels.remove_channel(channel=channel)
            messages.success(request, "Removed.")


@action
def save_hours(request: PageRequest) -> None:
    times = {name: request.POST.get(name, "") for name in ("digest_at", "quiet_from", "quiet_until")}
    set_hours(user=request.user, **times)
    messages.success(request, "Saved.")


@action
def issue_feed(request: PageRequest) -> HttpResponse:
    words = "Give it to your feed reader. Anyone who has it can read what is new for you."
    return _show_once(request, "Your feed’s address", words, atom.issue_feed(user=request.user))


@action
def revoke_feed(request: PageRequest) -> None:
    atom.revoke_feed(user=request.user)
    messages.success(request, "That address no longer works.")


@action
def discretion(request: PageRequest, id: UUID) -> None:
    interest = own_interest(viewer=request.user, interest_id=id)
    set_discreet(interest=interest, discreet=bool(request.POST.get("discreet")))


@receiver(asked)
def _read_ask_slot(request: HttpRequest, interest: Interest, **_: Any) -> None:
    if request.POST.get("discreet"):
        set_discreet(interest=interest, discreet=True)


@action
def dismiss(request: PageRequest, id: UUID) -> None:
    notices.dismiss_notice(notice=notices.own_notice(viewer=request.user, notice_id=id))


@require_http_methods(["GET", "HEAD", "POST"])
def confirm(request: PageRequest, secret: str) -> HttpResponse:
    channel = links.channel_to_confirm(viewer=request.user, secret=secret)
    if not channel:
        words = "It has been used, has expired, or is for another account. Ask for a new one under Notifications."
        return _say(request, "This link no longer works", words, status=404)
    if request.method != "POST":
        return _say(request, "Confirm this address", f"Lucid will write to {channel.label}.", button="Confirm")
    channels.confirm_channel(channel=channel)
    _say_started(request, channel)
    return redirect("notifications")


@login_not_required
@csrf_exempt  # Mail programs send this POST themselves (RFC 8058), and the link is its own proof.
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, secret: str) -> HttpResponse:
    """A GET changes nothing, because mail scanners open every link."""
    channel = links.channel_to_unsubscribe(secret)
    if not channel:
        return _say(request, "This link no longer works", "It is incomplete, or its address was removed.", status=404)
    if request.method != "POST":
        return _say(request, "Stop these e-mails?", "No more notifications will go there.", button="Unsubscribe")
    channels.turn_off(channel=channel)
    return _say(request, "You are unsubscribed", "No more notifications will go to this address.")


@login_not_required
@require_safe
def feed(request: HttpRequest, secret: str) -> HttpResponse:
    return HttpResponse(atom.write_feed(secret=secret), content_type="application/atom+xml; charset=utf-8")


def _say_started(request: HttpRequest, channel: Channel) -> None:
    on = channel.state == Channel.State.ON
    messages.success(request, "From now on, Lucid tells you there what is new." if on else CHECK_YOUR_MAIL)


def _say(request: HttpRequest, title: str, words: str, *, button: str = "", status: int = 200) -> HttpResponse:
    return render(request, "sign_in/notice.html", {"title": title, "words": words, "button": button}, status=status)


def _show_once(request: HttpRequest, title: str, words: str, secret: str) -> HttpResponse:
    return render(request, "notifications/secret.html", {"title": title, "words": words, "secret": secret})
