"""The first visit: consent, a first interest, and something to give."""

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from discovery.models import Finding
from lucid.pages.demo import describe_demo
from network.models import User
from network.pages.telling import tell_typed
from network.pages.views import PageRequest, after_first_visit, page
from network.refusals import Invalid
from network.sign_in.invitations import UNNAMED
from network.users import time_zones, update_profile


def record_consent(*, user: User) -> None:
    User.objects.filter(pk=user.pk, consented_at=None).update(consented_at=timezone.now())


@page
def consent(request: PageRequest) -> HttpResponse:
    user = request.user
    if request.method != "POST":
        # The local user is given a stand-in for a name before anyone has been asked for one.
        unnamed = user.display_name == UNNAMED or (user.is_local and not user.consented_at)
        name = "" if unnamed else user.display_name
        return render(request, "lucid/welcome.html", {"name": name, "hosted": settings.LUCID_BRAIN == "openai"})
    if not request.POST.get("consent"):
        raise Invalid("Lucid can work for you only if you agree to this.", field="consent")
    zone = request.POST.get("time_zone")
    update_profile(
        user=user,
        display_name=request.POST.get("display_name", ""),
        time_zone=zone if zone in time_zones() else None,
    )
    record_consent(user=user)
    return redirect("welcome-ask")


@page
@after_first_visit
def first_interest(request: PageRequest) -> HttpResponse:
    return render(request, "discovery/ask.html", {"first_visit": True, "demo": describe_demo(viewer=request.user)})


@page
@after_first_visit
def first_input(request: PageRequest) -> HttpResponse:
    if request.method != "POST":
        found = request.user.findings.filter(state=Finding.State.NEW).exists()
        return render(request, "lucid/welcome_tell.html", {"found": found})
    if request.POST.get("text", "").strip():
        tell_typed(request)
    return redirect("home")
