from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from discovery import interests
from discovery.notes import give_guidance
from discovery.projections.cycles import describe_story
from discovery.projections.progress import describe_interests
from discovery.projections.reading import list_findings
from network.pages.views import PageRequest, action, form_key, page
from network.refusals import Invalid


@page
def one_interest(request: PageRequest, id: UUID) -> HttpResponse:
    interest = interests.own_interest(viewer=request.user, interest_id=id)
    context = {
        "interest": describe_interests(viewer=request.user, interests=[interest])[0],
        "cards": list_findings(viewer=request.user, interest=interest, number=request.GET.get("page")),
        "story": describe_story(interest=interest),
    }
    return render(request, "discovery/interest.html", context)


@action
def steer(request: PageRequest, id: UUID) -> None:
    interest = interests.own_interest(viewer=request.user, interest_id=id)
    match request.POST.get("to"):
        case "check":
            interests.check_interest(interest=interest, key=form_key(request))
            messages.success(request, "Your agent will ask again.")
        case "pause":
            interests.pause_interest(interest=interest)
        case "close":
            interests.close_interest(interest=interest)
        case "reopen":
            interests.reopen_interest(interest=interest)
        case _:
            raise Invalid("Choose to ask again, pause, close or reopen.")


@action
def guide(request: PageRequest, id: UUID) -> None:
    interest = interests.own_interest(viewer=request.user, interest_id=id)
    give_guidance(interest=interest, text=request.POST.get("text", ""), key=form_key(request))
    messages.success(request, "Your agent will rewrite its note.")


@action
def delete(request: PageRequest, id: UUID) -> HttpResponse:
    interests.delete_interest(interest=interests.own_interest(viewer=request.user, interest_id=id))
    messages.success(request, "Deleted, with its requests and findings.")
    return redirect("home")
