"""A member's own ways in: Google, an address for mailed links, and a link for another device."""

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from network.refusals import Refusal
from network.sign_in import google, mail
from network.sign_in.addresses import clean_address
from network.sign_in.pages import member, notice
from network.sign_in.sessions import end_other_sessions
from network.sign_in.views.entering import to_google
from network.tokens import issue_sign_in_link


@require_safe
def ways_in(request: HttpRequest) -> HttpResponse:
    return _page(request)


@require_POST
def device_link(request: HttpRequest) -> HttpResponse:
    return _page(request, link=issue_sign_in_link(user=member(request)))


@require_POST
def sign_out_elsewhere(request: HttpRequest) -> HttpResponse:
    end_other_sessions(request, user=member(request))
    return _done(request, "You are signed out everywhere else.")


@require_POST
def connect_google(request: HttpRequest) -> HttpResponse:
    return to_google(request, connect=str(member(request).pk))


@require_POST
def disconnect_google(request: HttpRequest) -> HttpResponse:
    google.disconnect_google(user=member(request))
    return _done(request, "Google is disconnected.")


@require_POST
def change_address(request: HttpRequest) -> HttpResponse:
    if not settings.LUCID_MAIL:
        raise Http404
    typed = request.POST.get("email", "")
    try:
        mail.ask_to_confirm_address(user=member(request), email=clean_address(typed))
    except Refusal as refusal:
        return _page(request, status=refusal.status, error=refusal.message, email=typed)
    return _done(request, "Open the link that was just mailed to that address, in this browser.")


@require_http_methods(["GET", "HEAD", "POST"])
def confirm_address(request: HttpRequest, secret: str) -> HttpResponse:
    if (email := mail.address_to_confirm(user=member(request), secret=secret)) is None:
        words = "It has been used, has expired or is for another account. Ask for a new one in your settings."
        return notice(request, "This link no longer works", words, status=410)
    if request.method != "POST":
        return notice(request, "Confirm your address", f"Lucid's mail will go to {email}.", button="Confirm")
    mail.set_address(user=member(request), email=email)
    return _done(request, "Your address is confirmed.")


def _page(request: HttpRequest, *, status: int = 200, **more: object) -> HttpResponse:
    user = member(request)
    shown = {
        "google": settings.LUCID_GOOGLE,
        "mail": settings.LUCID_MAIL,
        "account": SocialAccount.objects.filter(user=user).first(),
        "email": user.email,
    }
    return render(request, "sign_in/ways_in.html", shown | more, status=status)


def _done(request: HttpRequest, words: str) -> HttpResponse:
    messages.success(request, words)
    return redirect("ways-in")
