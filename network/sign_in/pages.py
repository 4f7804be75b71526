"""What the sign-in pages share: the limit on attempts, a safe way onward, and the page that says one thing."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from ipaddress import IPv6Address, ip_network
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme

from network import rates
from network.models import User

View = Callable[..., HttpResponse]


def entrance(view: View) -> View:
    """A view that is open to strangers. What is posted to it is counted by address."""

    @wraps(view)
    def counted(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if request.method == "POST":
            spend_attempt(request)
        return view(request, **kwargs)

    return login_not_required(counted)


def spend_attempt(request: HttpRequest) -> None:
    """The server has already put the client's address here, if the request came through a proxy that it trusts."""
    caller = request.META.get("REMOTE_ADDR", "")
    with suppress(ValueError):
        address = IPv6Address(caller)
        caller = str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))  # One home has a whole /64.
    rates.spend(what="sign-in attempts", who=caller, limit=settings.LUCID_SIGN_INS_PER_MINUTE)


def member(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def onward(request: HttpRequest) -> str:
    """The page that was asked for before signing in, if it is one of Lucid's."""
    wanted = request.POST.get("next") or request.GET.get("next", "")
    safe = wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if safe else "/"


def notice(request: HttpRequest, title: str, words: str, *, status: int = 200, **more: object) -> HttpResponse:
    return render(request, "sign_in/notice.html", {"title": title, "words": words, **more}, status=status)
