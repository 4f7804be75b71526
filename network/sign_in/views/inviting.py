"""The administrator's page of invitations. To anyone else it does not exist."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from network.models import User
from network.refusals import Refusal
from network.sign_in.invitations import MOST_AT_ONCE, invite_list, issue_invitation, open_invitations
from network.sign_in.pages import member


@require_http_methods(["GET", "HEAD", "POST"])
def invitations(request: HttpRequest) -> HttpResponse:
    inviter, status = _administrator(request), 200
    shown: dict[str, object] = {"mail": settings.LUCID_MAIL, "days": settings.LUCID_INVITATION_DAYS}
    try:
        if "people" in request.POST:
            shown["invited"] = invite_list(inviter=inviter, pasted=request.POST["people"])
        elif request.method == "POST":
            places = request.POST.get("places", "1").strip()
            shown["link"] = issue_invitation(inviter=inviter, places=int(places[:9]) if places.isdecimal() else 0)
    except Refusal as refusal:
        shown |= {"errors": {refusal.field: refusal.message}, "people": request.POST.get("people", "")}
        status = refusal.status
    shown |= {"waiting": open_invitations().order_by("-created_at"), "most": MOST_AT_ONCE}
    return render(request, "sign_in/invitations.html", shown, status=status)


@require_POST
def withdraw_invitation(request: HttpRequest, id: UUID) -> HttpResponse:
    _administrator(request)
    get_object_or_404(open_invitations(), pk=id).delete()
    messages.success(request, "The invitation is withdrawn.")
    return redirect("invitations")


def _administrator(request: HttpRequest) -> User:
    if not member(request).is_staff:
        raise Http404
    return member(request)
