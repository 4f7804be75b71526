from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render

from discovery.findings import mark_finding, own_finding
from discovery.models import Finding
from discovery.notes import give_feedback
from discovery.projections.reading import SHELVES, describe_cards, describe_feedback, list_findings
from network.pages.views import PageRequest, action, form_key, page


@page
def findings(request: PageRequest) -> HttpResponse:
    search, shelf = request.GET.get("q", ""), request.GET.get("show", "")
    shelf = shelf if shelf in SHELVES else ""
    cards = list_findings(viewer=request.user, shelf=shelf, search=search, number=request.GET.get("page"))
    context = {"cards": cards, "search": search, "shelf": shelf, "shelves": SHELVES.items()}
    return render(request, "discovery/findings.html", context)


@page
def one_finding(request: PageRequest, id: UUID) -> HttpResponse:
    finding = own_finding(viewer=request.user, finding_id=id)
    if finding.state == Finding.State.NEW:
        mark_finding(finding=finding, state=Finding.State.READ)
    (card,) = describe_cards([finding])
    context = {"card": card, "finding": card.finding, "feedback": describe_feedback(finding=finding)}
    return render(request, "discovery/finding.html", context)


@action
def mark(request: PageRequest, id: UUID) -> None:
    finding = own_finding(viewer=request.user, finding_id=id)
    mark_finding(finding=finding, state=request.POST.get("state", ""))
    if finding.state in (Finding.State.SAVED, Finding.State.DISMISSED):
        messages.success(request, f"You will find it in Findings, under {SHELVES[finding.state]}.")


@action
def feedback(request: PageRequest, id: UUID) -> None:
    give_feedback(
        finding=own_finding(viewer=request.user, finding_id=id),
        text=request.POST.get("text", ""),
        verdict=request.POST.get("verdict", ""),
        key=form_key(request),
    )
    messages.success(request, "Thank you. Only your agent sees this.")
