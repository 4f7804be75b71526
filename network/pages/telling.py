"""Telling one's agent something, and looking after what was told."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from network import offers
from network.inputs import delete_input, edit_input, own_input, tell_agent
from network.models import Sharing
from network.pages import sharing
from network.pages.views import PageRequest, action, after_first_visit, form_key, page
from network.projections.inputs import describe_inputs, list_inputs


@page
@after_first_visit
def inputs(request: PageRequest) -> HttpResponse:
    search = request.GET.get("q", "")
    context = {
        "inputs": list_inputs(viewer=request.user, search=search, number=request.GET.get("page")),
        "search": search,
        "choices": sharing.FOR_INPUTS,
    }
    return render(request, "network/tell.html", context)


@page
def one_input(request: PageRequest, id: UUID) -> HttpResponse:
    (told,) = describe_inputs([own_input(viewer=request.user, input_id=id)])
    return render(request, "network/input.html", {"told": told, "choices": sharing.FOR_INPUTS})


def tell_typed(request: PageRequest) -> None:
    text, choice = request.POST.get("text", ""), request.POST.get("sharing")
    tell_agent(user=request.user, text=text, sharing=choice, key=form_key(request))
    messages.success(request, "Thank you. Your agent will keep it in mind.")


tell = action(tell_typed)


@action
def edit(request: PageRequest, id: UUID) -> None:
    told = own_input(viewer=request.user, input_id=id)
    edit_input(told=told, text=request.POST.get("text"), sharing=request.POST.get("sharing"))
    messages.success(request, "Saved.")


@action
def offer_again(request: PageRequest, id: UUID) -> None:
    told = own_input(viewer=request.user, input_id=id)
    # Coming back from `never` is what has an input read afresh.
    edit_input(told=told, sharing=Sharing.NEVER)
    edit_input(told=told, sharing=told.sharing)


@action
def delete(request: PageRequest, id: UUID) -> HttpResponse:
    delete_input(told=own_input(viewer=request.user, input_id=id))
    messages.success(request, "Deleted.")
    return redirect("tell")


@action
def reword_offer(request: PageRequest, id: UUID) -> None:
    offer = offers.own_offer(viewer=request.user, offer_id=id)
    offers.reword_offer(
        offer=offer, text=offer.input.text if "restore" in request.POST else request.POST.get("text", "")
    )
    messages.success(request, "It will be offered in your words.")


@action
def withdraw_offer(request: PageRequest, id: UUID) -> None:
    offers.withdraw_offer(offer=offers.own_offer(viewer=request.user, offer_id=id))
    messages.success(request, "Withdrawn.")
