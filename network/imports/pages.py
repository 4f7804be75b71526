import secrets
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from network.imports import managing
from network.imports.models import Import, Note, Skip
from network.imports.readers import KINDS
from network.imports.readers.items import size_in_words
from network.models import Sharing
from network.pages import sharing
from network.pages.views import PageRequest, action, after_first_visit, page
from network.refusals import Invalid

LISTED = 20


@page
@after_first_visit
def imports(request: PageRequest) -> HttpResponse:
    listed = Paginator(request.user.imports.order_by("-created_at"), LISTED).get_page(request.GET.get("page"))
    _follow(request, *listed)
    context = {
        "imports": listed,
        "kinds": KINDS,
        "choices": sharing.FOR_INPUTS,
        "max_bytes": settings.LUCID_MAX_UPLOAD_BYTES,
        "limit": size_in_words(settings.LUCID_MAX_UPLOAD_BYTES),
    }
    return render(request, "imports/imports.html", context)


@page
def one_import(request: PageRequest, id: UUID) -> HttpResponse:
    batch = managing.own_import(viewer=request.user, import_id=id)
    _follow(request, batch)
    context = {
        "batch": batch,
        "reasons": [(Skip(reason).label, count) for reason, count in batch.reasons.items()],
        "columns": [(column["name"], column["name"], column["example"]) for column in batch.columns],
        "to_share": batch.notes.filter(pending=Note.Pending.SHARE).count(),
        "choices": sharing.FOR_INPUTS,
    }
    return render(request, "imports/import.html", context)


@action
def upload(request: PageRequest) -> HttpResponse:
    if (file := request.FILES.get("file")) is None:
        raise Invalid("Choose a file.", field="file")
    batch = managing.start_import(
        user=request.user,
        file=file,
        name=file.name or "",
        sharing=request.POST.get("sharing", Sharing.ASK),
        keep_original="keep_original" in request.POST,
    )
    return redirect("import", batch.pk)


@action
def choose_column(request: PageRequest, id: UUID) -> None:
    batch = managing.own_import(viewer=request.user, import_id=id)
    managing.choose_column(batch=batch, column=request.POST.get("column", ""))


@action
def change_sharing(request: PageRequest, id: UUID) -> None:
    batch = managing.own_import(viewer=request.user, import_id=id)
    managing.change_sharing(batch=batch, sharing=request.POST.get("sharing", ""))
    messages.success(request, "Changed.")


@action
def delete(request: PageRequest, id: UUID) -> HttpResponse:
    managing.delete_import(batch=managing.own_import(viewer=request.user, import_id=id))
    messages.success(request, "Its notes are no longer shared, and are being erased.")
    return redirect("imports")


def _follow(request: PageRequest, *batches: Import) -> None:
    """An import's progress need not change the mailbox, so while it works no poll is answered as unchanged."""
    if any(batch.deleting or (batch.due_at and batch.stage != Import.Stage.ASKING) for batch in batches):
        request.pulse = secrets.token_hex(8)
