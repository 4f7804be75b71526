from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render

from discovery.dreams.buffer import forget_absorbed
from discovery.dreams.journal import describe_dreams, journal
from discovery.dreams.shadow import delete_dream, own_dream
from discovery.dreams.themes import dismiss_theme
from discovery.pages.asking import preview
from network.pages.views import PageRequest, action, page
from network.projections.listing import page_of


@page
def dreams(request: PageRequest) -> HttpResponse:
    search = request.GET.get("q", "").strip()
    shown = page_of(journal(viewer=request.user, keyword=search), request.GET.get("page"), describe_dreams)
    return render(request, "dreams/journal.html", {"dreams": shown, "search": search})


@action
def delete(request: PageRequest, id: UUID) -> None:
    delete_dream(dream=own_dream(viewer=request.user, dream_id=id))
    messages.success(request, "The dream and its files are deleted.")


@action
def forget(request: PageRequest) -> None:
    forget_absorbed(user=request.user)
    messages.success(request, "Forgotten.")


@action
def ask_about_theme(request: PageRequest) -> HttpResponse:
    return preview(request, request.POST)


@action
def dismiss(request: PageRequest) -> None:
    dismiss_theme(user=request.user, term=request.POST.get("term", ""))
