"""The pages that a stranger can open. A GET changes nothing, because mail scanners open links."""

from urllib.parse import urlsplit

from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.google.views import oauth2_callback
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from network.refusals import Refusal
from network.sign_in.addresses import clean_address
from network.sign_in.invitations import GONE, accept_invitation, find_invitation
from network.sign_in.mail import mail_sign_in_link
from network.sign_in.pages import entrance, notice, onward, spend_attempt
from network.sign_in.sessions import start_session
from network.tokens import find_sign_in_link, redeem_sign_in_link

page_and_form = require_http_methods(["GET", "HEAD", "POST"])


@entrance
@page_and_form
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect(onward(request))
    if request.method != "POST" or not settings.LUCID_MAIL:
        return _sign_in_page(request)
    try:
        mail_sign_in_link(email=clean_address(request.POST.get("email", "")))
    except Refusal as refusal:
        return _sign_in_page(request, status=refusal.status, error=refusal.message, email=request.POST.get("email"))
    words = "If that address is a member's, a link is on its way. It works once, for an hour."
    if settings.LUCID_GOOGLE:
        words += " Members who use Google get no link, and sign in with Google."
    return notice(request, "Check your mail", words)


@entrance
@page_and_form
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    if request.method == "POST":
        if user := redeem_sign_in_link(secret):
            start_session(request, user=user)
            return redirect("/")
    elif link := find_sign_in_link(secret):
        # No scanner can reach a link to this computer, so its page need not wait for a second click.
        at_once = _on_this_computer() and link.user.is_local and not request.user.is_authenticated
        return render(request, "sign_in/link.html", {"member": link.user, "at_once": at_once})
    if request.user.is_authenticated:
        messages.info(request, "That link has been used or has expired, but you are still signed in.")
        return redirect("/")
    return _sign_in_page(request, status=410, spent=True)


@entrance
@page_and_form
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if request.user.is_authenticated:
        return notice(request, "You are already a member", "To join as someone else, sign out and open the link again.")
    if (invitation := find_invitation(secret)) is None:
        return notice(request, "This invitation no longer works", f"{GONE} If you have joined, sign in.", status=410)
    if request.method != "POST":
        return render(request, "sign_in/join.html", {"invitation": invitation, "google": settings.LUCID_GOOGLE})
    if "google" in request.POST:
        return to_google(request, invitation=str(invitation.pk))
    start_session(request, user=accept_invitation(invitation_id=invitation.pk))
    return redirect("/")


@login_not_required
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    return redirect("sign-in")


@entrance
@require_POST
def google_login(request: HttpRequest) -> HttpResponse:
    return to_google(request)


@login_not_required
@require_GET
def google_callback(request: HttpRequest) -> HttpResponse:
    _require_google()
    spend_attempt(request)
    answer: HttpResponse = oauth2_callback(request)
    return answer


def to_google(request: HttpRequest, **purpose: str) -> HttpResponse:
    """Leaves by a refresh: the content security policy lets no form lead, even by redirect, to another site."""
    _require_google()
    provider = get_adapter().get_provider(request, "google")
    address = provider.redirect(request, process="login", next_url=onward(request), data=purpose).url
    answer = notice(request, "On to Google", "If nothing happens, continue below.", onward=address)
    answer["Refresh"] = f"0; url={address}"
    return answer


def _sign_in_page(request: HttpRequest, *, status: int = 200, **more: object) -> HttpResponse:
    ways = {"google": settings.LUCID_GOOGLE, "mail": settings.LUCID_MAIL, "local": _on_this_computer()}
    return render(request, "sign_in/sign_in.html", {**ways, "next": onward(request), **more}, status=status)


def _on_this_computer() -> bool:
    url = urlsplit(settings.LUCID_PUBLIC_URL)
    return url.scheme == "http" and url.hostname in ("127.0.0.1", "localhost", "::1")


def _require_google() -> None:
    if not settings.LUCID_GOOGLE:
        raise Http404
