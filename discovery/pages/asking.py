"""Asking, and editing an interest. Both go by way of a preview of the request that would leave."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.dispatch import Signal
from django.http import HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render

from discovery.interests import edit_interest, own_interest, save_interest
from discovery.models import Interest
from network.disclosure import Minimised, minimise
from network.encoder import ModelUnavailableError
from network.models import Sharing, User
from network.pages import sharing
from network.pages.views import PageRequest, action, after_first_visit, form_key, page, show_refusal
from network.refusals import Refusal
from network.texts import clean_text

# Lets a capability read the field that it put in the `ask` slot. Sent with `request` and `interest`.
asked = Signal()


class NoPreview(Refusal):
    status = 503


@page
@after_first_visit
def ask(request: PageRequest, id: UUID | None = None) -> HttpResponse:
    interest = own_interest(viewer=request.user, interest_id=id) if id else None
    if request.method == "POST" and "back" not in request.POST:
        return preview(request, request.POST, interest)
    context = {"interest": interest, "text": request.POST.get("text", interest.text if interest else "")}
    return render(request, "discovery/ask.html", context | {"first_visit": request.POST.get("first_visit")})


def preview(request: PageRequest, typed: QueryDict, interest: Interest | None = None) -> HttpResponse:
    text = _clean(typed.get("text", ""))
    leaving = _minimise(request.user, text)
    own_wording = interest.wording if interest and interest.text == text and "afresh" not in typed else ""
    context = {
        "interest": interest,
        "text": text,
        "leaving": leaving,
        "own_wording": own_wording,
        "sharing": interest.sharing if interest else request.user.sharing,
        "choices": sharing.FOR_INTERESTS,
        "first_visit": typed.get("first_visit"),
    }
    return render(request, "discovery/preview.html", context)


@action
def save(request: PageRequest, id: UUID | None = None) -> HttpResponseBase:
    interest = own_interest(viewer=request.user, interest_id=id) if id else None
    text, choice = _clean(request.POST.get("text", "")), request.POST.get("sharing")
    try:
        wording = "" if choice == Sharing.NEVER else _wording(request.user, text, request.POST.get("wording"))
        if interest:
            edit_interest(interest=interest, text=text, sharing=choice, wording=wording)
            messages.success(request, "Saved.")
        else:
            interest, new = save_interest(
                user=request.user, text=text, sharing=choice, wording=wording, key=form_key(request)
            )
            if new:
                asked.send(Interest, request=request, interest=interest)
    except Refusal as refusal:
        return show_refusal(request, refusal, lambda again, **_: preview(again, request.POST, interest))
    return redirect("welcome-tell") if request.POST.get("first_visit") else redirect("interest", interest.pk)


def _wording(user: User, text: str, shown: str | None) -> str:
    """The words to fix as the user's own, so that what they saw is what leaves.

    None are needed where the agent will send those very words, or will ask first. It then stays free to propose
    another wording once it has been guided.
    """
    if shown is None:  # One of the demo's suggestions, which have no preview.
        return ""
    shown = clean_text(shown, field="wording", limit=settings.LUCID_MAX_MESSAGE)
    leaving = _minimise(user, text)
    return "" if shown == leaving.text and (settings.LUCID_BRAIN == "local" or leaving.sensitive) else shown


def _minimise(user: User, text: str) -> Minimised:
    try:
        return minimise([text], purpose="request", never_share=user.never_share, own_name=user.display_name)[0]
    except ModelUnavailableError:
        raise NoPreview("Lucid cannot check this for private details just now. Try again in a moment.") from None


def _clean(text: str) -> str:
    return clean_text(text, field="text", limit=settings.LUCID_MAX_INTEREST)
