from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render

from discovery.knowhow.pieces import delete_knowhow, edit_knowhow, own_knowhow, write_knowhow
from discovery.knowhow.projections import all_knowhow, describe_knowhow
from network.pages.views import PageRequest, action, form_key, page


@page
def knowhow(request: PageRequest) -> HttpResponse:
    return render(request, "knowhow/knowhow.html", {"pieces": describe_knowhow(all_knowhow(viewer=request.user))})


@action
def add(request: PageRequest) -> None:
    write_knowhow(user=request.user, key=form_key(request), **_typed(request))
    messages.success(request, "Saved. Your agent will use it from now on.")


@action
def edit(request: PageRequest, id: UUID) -> None:
    edit_knowhow(knowhow=own_knowhow(viewer=request.user, knowhow_id=id), **_typed(request))
    messages.success(request, "Saved as your own words.")


@action
def delete(request: PageRequest, id: UUID) -> None:
    delete_knowhow(knowhow=own_knowhow(viewer=request.user, knowhow_id=id))
    messages.success(request, "Deleted. Your agent will look again at what it had turned down.")


def _typed(request: PageRequest) -> dict[str, str]:
    return {name: request.POST.get(name, "") for name in ("name", "description", "body")}
