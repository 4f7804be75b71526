from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render

from discovery.appeals import choices
from discovery.appeals.answers import answer_showing
from discovery.appeals.models import Showing
from discovery.appeals.projections import describe_showings
from discovery.appeals.showings import open_showings, own_showing, pass_showing
from discovery.interests import own_interest
from network.pages.views import PageRequest, action, page, show_refusal
from network.refusals import Refusal

LISTED = 20


@page
def appeals(request: PageRequest) -> HttpResponse:
    answered = Showing.objects.filter(user=request.user, state=Showing.State.ANSWERED).order_by("-created_at")
    context = {
        "showings": describe_showings(open_showings(viewer=request.user)[:LISTED]),
        "answered": describe_showings(answered[:LISTED]),
    }
    return render(request, "appeals/appeals.html", context)


@page
def appeal(request: PageRequest, id: UUID) -> HttpResponseBase:
    """An answer is posted here from wherever it was typed, so that it is kept even if the request has just ended."""
    showing = own_showing(viewer=request.user, showing_id=id)
    if request.method == "POST":
        try:
            answer_showing(showing=showing, text=request.POST.get("text", ""))
        except Refusal as refusal:
            return show_refusal(request, refusal, appeal)
        return redirect("appeal", id)
    is_open = open_showings(viewer=request.user).filter(pk=id).exists()
    return render(request, "appeals/appeal.html", {"showing": describe_showings([showing])[0], "is_open": is_open})


@action
def not_me(request: PageRequest, id: UUID) -> None:
    pass_showing(showing=own_showing(viewer=request.user, showing_id=id))


@action
def set_appeal(request: PageRequest, id: UUID, allowed: bool) -> None:
    choices.set_appeal(interest=own_interest(viewer=request.user, interest_id=id), allowed=allowed)


@action
def set_willing(request: PageRequest, willing: bool) -> None:
    choices.set_willing(user=request.user, willing=willing)
    if not willing:
        messages.success(request, "You will not be shown others’ requests. You can turn this on again in Settings.")
