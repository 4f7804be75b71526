from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from discovery.findings import own_finding
from discovery.introductions import blocking, turns
from discovery.introductions.access import own_introduction, own_introductions
from discovery.introductions.projections import describe_threads
from network.outbox import approve_message, decline_message, own_message, withdraw_message
from network.pages.views import PageRequest, action, form_key, page

PER_PAGE = 20
BLOCKED = "Blocked. They are not told, and you can undo it in Settings."


@page
def conversations(request: PageRequest) -> HttpResponse:
    shown = Paginator(own_introductions(viewer=request.user), PER_PAGE).get_page(request.GET.get("page"))
    threads = describe_threads(viewer=request.user, introductions=shown)
    return render(request, "introductions/conversations.html", {"page": shown, "threads": threads})


@page
def conversation(request: PageRequest, id: UUID) -> HttpResponse:
    introduction = own_introduction(viewer=request.user, introduction_id=id)
    (thread,) = describe_threads(viewer=request.user, introductions=[introduction])
    turns.mark_seen(user=request.user, turn_ids=[turn.id for turn in thread.turns])
    return render(request, "introductions/conversation.html", {"thread": thread})


@action
def start(request: PageRequest, id: UUID, peer_id: UUID, connect: bool) -> HttpResponse:
    turn, _ = turns.start_introduction(
        finding=own_finding(viewer=request.user, finding_id=id),
        peer_id=peer_id,
        text=request.POST.get("text", ""),
        connect=connect,
        contact=request.POST.get("contact", ""),
        key=form_key(request),
    )
    return redirect("conversation", turn.introduction_id)


@action
def write(request: PageRequest, id: UUID, connect: bool) -> None:
    turns.take_turn(
        introduction=own_introduction(viewer=request.user, introduction_id=id),
        user=request.user,
        text=request.POST.get("text", ""),
        connect=connect,
        contact=request.POST.get("contact", ""),
        key=form_key(request),
    )


@action
def decide(request: PageRequest, id: UUID, move: str) -> None:
    message = own_message(viewer=request.user, message_id=id)
    {"send": approve_message, "keep": decline_message, "take-back": withdraw_message}[move](message=message)


@action
def decline(request: PageRequest, id: UUID) -> None:
    turns.decline_introduction(
        introduction=own_introduction(viewer=request.user, introduction_id=id), user=request.user
    )


@action
def block_thread(request: PageRequest, id: UUID) -> None:
    blocking.block_from_thread(
        introduction=own_introduction(viewer=request.user, introduction_id=id), user=request.user
    )
    messages.success(request, BLOCKED)


@action
def block_peer(request: PageRequest, id: UUID, peer_id: UUID) -> None:
    blocking.block_from_finding(finding=own_finding(viewer=request.user, finding_id=id), peer_id=peer_id)
    messages.success(request, BLOCKED)


@action
def unblock(request: PageRequest, id: UUID) -> None:
    blocking.unblock(user=request.user, entry_id=id)
    messages.success(request, "That block is removed.")
