"""The guards around every page, and the answers given when a view cannot answer."""

import os
import sys
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.core.handlers.asgi import ASGIRequest
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.views import defaults
from django_htmx.http import HttpResponseClientRedirect

from network import rates
from network.models import User
from network.refusals import Invalid, Refusal, TooFast
from network.sign_in.sessions import renew_session

READING = ("GET", "HEAD", "OPTIONS")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store, private",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=(), payment=(), usb=()",
    "X-Robots-Tag": "noindex",
}
# Fields that a form carries for Lucid's own use.
NOT_TYPED = ("csrfmiddlewaretoken", "key", "page", "next")
WORTH_SHOWING = 12  # Characters. What is shorter is most likely a button or a choice.


class Unavailable(Refusal):
    status = 503


class Headers(MiddlewareMixin):
    """A view may set any of these itself. Static files are answered before this, and so can be cached."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        for name, value in HEADERS.items():
            response.setdefault(name, value)
        return response


class ChunkedBodies(MiddlewareMixin):
    """A body that is streamed has no Content-Length, and the parsers would take it for empty."""

    def process_request(self, request: HttpRequest) -> None:
        if isinstance(request, ASGIRequest) and not request.META.get("CONTENT_LENGTH"):
            spooled = vars(request)["_stream"]
            request.META["CONTENT_LENGTH"] = str(spooled.seek(0, os.SEEK_END))
            spooled.seek(0)


class NoNul(MiddlewareMixin):
    """PostgreSQL cannot compare text with a NUL in it, so none gets as far as a query."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        request.COOKIES = {name: value for name, value in request.COOKIES.items() if "\0" not in value}
        if "\0" in request.path or any("\0" in "".join([name, *values]) for name, values in request.GET.lists()):
            return refuse(request, Invalid("The address contains a NUL character, which Lucid cannot look up."))
        return None


class SignInRequired(LoginRequiredMiddleware):
    """Every view needs a member unless it is marked `login_not_required`. The API's views do their own checking."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        in_place = "HX-Request" in request.headers
        wanted = request.get_full_path()
        if in_place or request.method not in READING:
            wanted = _page_of(request.headers.get("HX-Current-URL") or request.headers.get("Referer", ""))
        redirection = redirect_to_login(wanted)
        # htmx would follow a redirect unseen, and put the sign-in page inside the one that polled.
        return HttpResponseClientRedirect(redirection.url, status=401) if in_place else redirection


class Members(MiddlewareMixin):
    """For a signed-in member's pages: keeps the session going and counts the writes."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *arguments: Any) -> HttpResponse | None:
        if getattr(view, "login_required", True) and isinstance(request.user, User):
            renew_session(request)
            if request.method not in READING:
                try:
                    rates.spend_write(user=request.user)
                except TooFast as refusal:
                    return refuse(request, refusal, keep_typed=True)
        return None


class Refusals(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return refuse(request, exception, keep_typed=True) if isinstance(exception, Refusal) else None


def server_error(request: HttpRequest) -> HttpResponse:
    """The 500 handler. Only here are failures seen that come from middleware, such as reading the session."""
    if isinstance(sys.exception(), (OperationalError, InterfaceError)):
        refusal = Unavailable("Lucid cannot reach its database just now. Try again in a moment.")
        return refuse(request, refusal, keep_typed=True)
    if _wants_json(request):
        return JsonResponse({"detail": "Lucid failed to answer this.", "errors": {}}, status=500)
    return defaults.server_error(request)


def refuse(request: HttpRequest, refusal: Refusal, *, keep_typed: bool = False) -> HttpResponse:
    """Reads neither the session nor the database, which may be what failed."""
    passing = refusal.status in (429, 503)
    headers = {"Retry-After": "60" if refusal.status == 429 else "5"} if passing else {}
    if _wants_json(request):
        return JsonResponse({"detail": refusal.message, "errors": {}}, status=refusal.status, headers=headers)
    # Offering to send another site's form again, with a button of Lucid's, would lend it Lucid's trust.
    own_form = keep_typed and getattr(request, "csrf_processing_done", False)
    sent = [(name, value) for name, values in request.POST.lists() for value in values] if own_form else []
    shown = {
        "title": {429: "That was too fast", 503: "Back in a moment"}.get(refusal.status, "That did not work"),
        "words": refusal.message,
        "typed": [value for name, value in sent if name not in NOT_TYPED and len(value) >= WORTH_SHOWING],
        "again": sent if passing and sent and not request.FILES else [],
        "address": request.get_full_path(),
    }
    return HttpResponse(render_to_string("sign_in/refused.html", shown), status=refusal.status, headers=headers)


def _wants_json(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def _page_of(address: str) -> str:
    try:
        return urlsplit(address)._replace(scheme="", netloc="", fragment="").geturl() or "/"
    except ValueError:
        return "/"
