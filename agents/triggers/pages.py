from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from agents.triggers import form, managing
from agents.triggers.models import Trigger
from agents.triggers.projections import describe_trigger, describe_triggers
from network.models import Sharing
from network.pages.views import PageRequest, action, after_first_visit, form_key, page

RUNS_SHOWN = 20


@page
@after_first_visit
def triggers(request: PageRequest) -> HttpResponse:
    own = Trigger.objects.filter(user=request.user).select_related("interest").order_by("-created_at")
    context = {
        "views": describe_triggers(viewer=request.user, triggers=own),
        "values": {**form.BLANK, "sharing": Sharing.NEVER},
        "choices": form.choices_for(request.user),
    }
    return render(request, "triggers/triggers.html", context)


@page
def trigger(request: PageRequest, id: UUID) -> HttpResponse:
    found = managing.own_trigger(viewer=request.user, trigger_id=id)
    history = found.runs.select_related("source").defer("source__payload").order_by("-created_at")
    context = {
        "view": describe_trigger(viewer=request.user, trigger=found),
        "runs": Paginator(history, RUNS_SHOWN).get_page(request.GET.get("page")),
        "values": form.values_of(found),
        "choices": form.choices_for(request.user, found),
    }
    return render(request, "triggers/trigger.html", context)


@action
def create(request: PageRequest) -> HttpResponse:
    made, _ = managing.create_trigger(
        user=request.user,
        name=request.POST.get("name", ""),
        when=form.read_when(request.POST),
        what=form.read_what(request.POST),
        key=form_key(request),
    )
    return redirect("trigger", made.pk)


@action
def change(request: PageRequest, id: UUID) -> None:
    managing.change_trigger(
        trigger=managing.own_trigger(viewer=request.user, trigger_id=id),
        name=request.POST.get("name"),
        when=form.read_when(request.POST),
        what=form.read_what(request.POST),
    )
    messages.success(request, "Saved.")


@action
def pause(request: PageRequest, id: UUID, paused: bool) -> None:
    managing.pause_trigger(trigger=managing.own_trigger(viewer=request.user, trigger_id=id), paused=paused)


@action
def delete(request: PageRequest, id: UUID) -> HttpResponse:
    managing.delete_trigger(trigger=managing.own_trigger(viewer=request.user, trigger_id=id))
    messages.success(request, "Deleted. What it made stays.")
    return redirect("triggers")
