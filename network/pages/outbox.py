from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render

from network.outbox import approve_message, decline_message, own_message, withdraw_message
from network.pages.views import PageRequest, action, page
from network.projections.outbox import describe_messages, held_messages, list_past_messages
from network.refusals import Invalid


@page
def outbox(request: PageRequest) -> HttpResponse:
    search = request.GET.get("q", "")
    context = {
        "waiting": describe_messages(held_messages(viewer=request.user)),
        "past": list_past_messages(viewer=request.user, search=search, number=request.GET.get("page")),
        "search": search,
    }
    return render(request, "network/outbox.html", context)


@action
def decide(request: PageRequest, id: UUID) -> None:
    message = own_message(viewer=request.user, message_id=id)
    match request.POST.get("decision"):
        case "approve":
            approve_message(message=message, text=request.POST.get("text"))
            messages.success(request, "Sent.")
        case "decline":
            decline_message(message=message)
            messages.success(request, "Declined. It never left, and nobody is told.")
        case _:
            raise Invalid("Choose to approve or to decline.")


@action
def withdraw(request: PageRequest, id: UUID) -> None:
    withdraw_message(message=own_message(viewer=request.user, message_id=id))
    messages.success(request, "Withdrawn. It goes no further, but whoever has read it keeps it.")
