from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpResponse
from django.shortcuts import redirect, render

from agents.status import describe_agent
from lucid.accounts import retire_user
from lucid.pages.demo import describe_demo
from network.pages import sharing
from network.pages.views import PageRequest, action, page
from network.refusals import Invalid
from network.users import time_zones, update_profile


@page
def show(request: PageRequest) -> HttpResponse:
    user = request.user
    context = {
        "zones": [(zone, zone.replace("_", " ")) for zone in time_zones()],
        "choices": sharing.BY_DEFAULT,
        "never_share": "\n".join(user.never_share),
        "agent": describe_agent(user=user),
        "hosted": settings.LUCID_BRAIN == "openai",
        "demo": describe_demo(viewer=user),
    }
    return render(request, "lucid/settings.html", context)


@action
def save(request: PageRequest) -> None:
    typed = request.POST
    update_profile(
        user=request.user,
        display_name=typed.get("display_name"),
        time_zone=typed.get("time_zone"),
        private_context=typed.get("private_context"),
        sharing=typed.get("sharing"),
        never_share=typed.get("never_share", "").splitlines() if "never_share" in typed else None,
    )
    messages.success(request, "Saved.")


@page
def delete_account(request: PageRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "lucid/delete_account.html")
    if request.POST.get("confirmation", "").strip().lower() != "delete":
        raise Invalid("Type the word “delete” to confirm.", field="confirmation")
    retire_user(user=request.user)
    logout(request)
    messages.success(request, "Your account has been deleted.")
    return redirect("sign-in")
