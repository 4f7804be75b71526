"""API tokens. A secret is shown in the answer to the form that made it, and never again."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from network.mailboxes import acting_as
from network.models import Token
from network.pages.views import PageRequest, action, page
from network.refusals import Conflict
from network.texts import clean_line
from network.tokens import issue_token


@page
def tokens(request: PageRequest) -> HttpResponse:
    user = request.user
    if request.method != "POST":
        return render(request, "lucid/tokens.html", {"tokens": user.tokens.order_by("-created_at")})
    name = clean_line(request.POST.get("name", ""), field="name")
    # Refusing the name is what keeps a reload, or a double click, from making a second token.
    with acting_as(user):
        if user.tokens.filter(name=name).exists():
            raise Conflict("You already have a token of this name. Revoke it, or choose another name.", field="name")
        secret = issue_token(user=user, name=name, may_share="may_share" in request.POST)
    address = settings.LUCID_PUBLIC_URL.rstrip("/")
    return render(request, "lucid/new_token.html", {"name": name, "secret": secret, "address": address})


@action
def allow(request: PageRequest, id: UUID) -> None:
    token = get_object_or_404(Token, user=request.user, pk=id)
    Token.objects.filter(pk=token.pk).update(may_share=request.POST.get("may_share") == "yes")


@action
def revoke(request: PageRequest, id: UUID) -> None:
    get_object_or_404(Token, user=request.user, pk=id).delete()
    messages.success(request, "Revoked. It no longer works.")
