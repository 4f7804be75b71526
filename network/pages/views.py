"""What every page and form shares: signing in, staying live, and showing a refusal. See templates/README.md."""

import hashlib
import time
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import Resolver404, resolve, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from network.models import Mailbox, User
from network.refusals import Refusal

View = Callable[..., HttpResponseBase]

# A change that no mailbox records, such as one made in another tab, shows within this time.
REFRESH_SECONDS = 30


@dataclass
class Refused:
    refusal: Refusal
    action: str
    typed: QueryDict
    shown: bool = False


class PageRequest(HttpRequest):
    user: User
    pulse: str
    refused: Refused


def page(view: View) -> View:
    """For a signed-in user. While nothing has changed, the page's own polling is answered without running the view."""

    @wraps(view)
    def show(request: PageRequest, **arguments: Any) -> HttpResponseBase:
        if request.method != "POST":
            # Read before the page is, so that a change in between is caught by the next poll.
            request.pulse = _pulse(request.user)
            if request.headers.get("Lucid-Seen") == request.pulse:
                return HttpResponse(status=204)
        try:
            return view(request, **arguments)
        except Refusal as refusal:
            return show_refusal(request, refusal)

    show.is_page = True  # type: ignore[attr-defined]
    return never_cache(login_required(show, login_url="sign-in"))


def action(view: Callable[..., HttpResponseBase | None]) -> View:
    """For a signed-in user's POST. Returning nothing leads back to the page that the form was on."""

    @wraps(view)
    def act(request: PageRequest, **arguments: Any) -> HttpResponseBase:
        try:
            response = view(request, **arguments)
        except Refusal as refusal:
            return show_refusal(request, refusal)
        if response is None:
            return redirect(_form_page(request))
        if "HX-Request" in request.headers and "Location" in response:
            return HttpResponseClientRedirect(response["Location"])
        return response

    return never_cache(login_required(require_POST(act), login_url="sign-in"))


def after_first_visit(view: View) -> View:
    """Under `@page`: nobody is invited to ask or tell before they have consented."""

    @wraps(view)
    def show(request: PageRequest, **arguments: Any) -> HttpResponseBase:
        return view(request, **arguments) if request.user.consented_at else redirect("welcome")

    return show


def show_refusal(request: HttpRequest, refusal: Refusal, view: View | None = None) -> HttpResponseBase:
    """The page that the form was on, or else `view`, with the refusal beside the form and its text kept."""
    address = urlsplit(request.get_full_path() if view else _form_page(request))
    again: Any = copy(request)
    again.method, again.path, again.GET, again.POST = "GET", address.path, QueryDict(address.query), QueryDict()
    again.META = {**request.META, "QUERY_STRING": address.query}
    again.refused = Refused(refusal, request.path, request.POST)
    again.resolver_match = match = resolve(address.path)
    response = (view or match.func)(again, **match.kwargs)
    if not again.refused.shown:
        messages.error(request, refusal.message)
        response = (view or match.func)(again, **match.kwargs)
    if response.status_code == 200:
        response.status_code = refusal.status
    # A form that was rendered for the copy may have needed a new CSRF cookie.
    request.META.update({name: value for name, value in again.META.items() if name.startswith("CSRF_")})
    return response


def form_key(request: HttpRequest) -> str:
    """The same form sent twice has the same key. With other words, as after Back, it has another."""
    sent = sorted((name, values) for name, values in request.POST.lists() if name != "csrfmiddlewaretoken")
    return hashlib.sha256(ascii(sent).encode()).hexdigest() if request.POST.get("key") else ""


def _form_page(request: HttpRequest) -> str:
    for address in (request.POST.get("page", ""), request.path):
        try:
            parts = urlsplit(address)
            if not (parts.scheme or parts.netloc) and getattr(resolve(parts.path).func, "is_page", False):
                return parts.geturl()
        except (Resolver404, ValueError):
            continue
    return reverse("home")


def _pulse(user: User) -> str:
    """Whatever an agent does begins and ends with a change to its mailbox's row."""
    mailbox = Mailbox.objects.filter(pk=user.pk)
    state = mailbox.values_list("last_sequence", "due_at", "execution_id", "paused", "resting_until").first()
    return hashlib.sha256(repr((state, int(time.time()) // REFRESH_SECONDS)).encode()).hexdigest()[:16]
