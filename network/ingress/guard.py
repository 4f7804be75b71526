"""The development ingress takes no token, so it serves only a direct caller on this machine."""

from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from network.api.shapes import Route
from network.models import User

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "[::1]")
FORWARDING = ("forwarded", "x-forwarded-", "x-real-ip", "x-client-ip", "via", "cf-connecting-ip", "true-client-ip")


class DevRoute(Route):
    authentication_classes = ()
    permission_classes = ()
    throttle_classes = ()
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if not settings.LUCID_DEV:
            raise Http404
        if objection := _objection(request):
            raise PermissionDenied(f"The development ingress refuses {objection}.")
        super().initial(request, *args, **kwargs)


def registered_user(user_id: object) -> User:
    return get_object_or_404(User, pk=user_id, from_ingress=True)


def _objection(request: HttpRequest) -> str:
    host = request.headers.get("Host", "")
    try:
        direct = ip_address(request.META.get("REMOTE_ADDR", "")).is_loopback
    except ValueError:
        direct = False
    if not direct:
        return "callers on other machines"
    if any(name.lower().startswith(FORWARDING) for name in request.headers):
        return "forwarded requests"
    # A foreign name that resolves to loopback is how a web page would get here.
    if split_domain_port(host)[0] not in LOOPBACK_HOSTS:
        return "a foreign Host header"
    own_origin = f"{request.scheme}://{host}"
    if request.headers.get("Origin", own_origin) != own_origin:
        return "a browser's cross-site requests"
    if request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
        return "a browser's cross-site requests"
    return ""
