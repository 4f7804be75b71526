from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from discovery.artifacts import changes, downloads, markdown, projections
from discovery.artifacts.files import own_artifact, require_size, room_used
from discovery.artifacts.living import keep_living_brief
from discovery.interests import own_interest
from network.pages.views import PageRequest, action, page
from network.projections.listing import containing, page_of
from network.refusals import Invalid
from network.texts import clean_text


@page
def artifacts(request: PageRequest) -> HttpResponse:
    folder, search = request.GET.get("folder", "").strip("/"), request.GET.get("q", "").strip()
    if search:
        rows = projections.files_under(viewer=request.user).filter(containing(search, "path"))
    else:
        rows = projections.files_in(viewer=request.user, folder=folder)
    context = {
        "folder": folder,
        "search": search,
        "trail": projections.trail(folder),
        "folders": [] if search else projections.folders_in(viewer=request.user, folder=folder),
        "files": page_of(rows.order_by("-updated_at"), request.GET.get("page"), projections.describe_files),
        "used": room_used(user=request.user),
        "room": settings.LUCID_ARTIFACT_BYTES_PER_USER,
        "largest": settings.LUCID_MAX_ARTIFACT_BYTES,
    }
    return render(request, "artifacts/artifacts.html", context)


@page
def artifact(request: PageRequest, id: UUID) -> HttpResponse:
    row = own_artifact(viewer=request.user, artifact_id=id)
    file, number = projections.describe_file(row), version_in(request.GET) or row.latest
    text = projections.text_of(artifact=row, number=number)
    context = {
        "file": file,
        "number": number,
        "trail": projections.trail(row.path.rpartition("/")[0]),
        "text": text,
        "html": markdown.render(text) if text and file.is_markdown else None,
    }
    return render(request, "artifacts/artifact.html", context)


@page
def history(request: PageRequest, id: UUID) -> HttpResponse:
    row = own_artifact(viewer=request.user, artifact_id=id)
    number = version_in(request.GET) or row.latest
    context = {
        "file": projections.describe_file(row),
        "number": number,
        "lines": projections.differences(artifact=row, number=number),
        "versions": page_of(projections.history(artifact=row), request.GET.get("page"), projections.describe_versions),
    }
    return render(request, "artifacts/history.html", context)


@page
def editor(request: PageRequest, id: UUID | None = None) -> HttpResponse:
    if id is None:
        folder = request.GET.get("folder", "").strip("/") or "notes"
        return render(request, "artifacts/edit.html", {"route": "artifact-add", "path": f"{folder}/", "text": ""})
    row = own_artifact(viewer=request.user, artifact_id=id)
    text = projections.text_of(artifact=row, number=row.latest)
    if text is None or row.is_brief:
        return redirect("artifact", id)
    context = {"route": "artifact-save", "file": projections.describe_file(row), "text": text}
    return render(request, "artifacts/edit.html", context)


@action
def write(request: PageRequest, id: UUID | None = None) -> HttpResponse:
    path = own_artifact(viewer=request.user, artifact_id=id).path if id else request.POST.get("path", "").strip()
    if not id and path and not path.endswith("/") and "." not in path.rpartition("/")[2]:
        path += ".md"
    text = request.POST.get("content", "")
    clean_text(text, field="content", limit=projections.MOST_SHOWN_BYTES, optional=True)
    saved = changes.write_file(
        user=request.user,
        path=path,
        content=text.replace("\r\n", "\n").encode(),
        why=request.POST.get("why", ""),
        after=version_in(request.POST) or 0,
    )
    return redirect("artifact", saved.pk)


@action
def upload(request: PageRequest) -> HttpResponse:
    file = request.FILES.get("content")
    if file is None:
        raise Invalid("Choose a file first.", field="content")
    require_size(file.size or 0)
    folder = request.POST.get("folder", "")
    saved = changes.upload_file(user=request.user, folder=folder, name=file.name or "", content=file.read())
    return redirect("artifact", saved.pk)


@action
def restore(request: PageRequest, id: UUID) -> HttpResponse:
    row = own_artifact(viewer=request.user, artifact_id=id)
    changes.restore_version(artifact=row, number=version_in(request.POST) or row.latest)
    return redirect("artifact", id)


@action
def delete(request: PageRequest, id: UUID) -> HttpResponse:
    changes.delete_artifact(artifact=own_artifact(viewer=request.user, artifact_id=id))
    messages.success(request, "The file and its history are deleted.")
    return redirect("artifacts")


@action
def set_living_brief(request: PageRequest, id: UUID, keep: bool) -> None:
    keep_living_brief(interest=own_interest(viewer=request.user, interest_id=id), keep=keep)


@require_safe
def download(request: PageRequest, id: UUID) -> HttpResponseBase:
    row = own_artifact(viewer=request.user, artifact_id=id)
    return downloads.file_download(artifact=row, number=version_in(request.GET))


@require_safe
def repository(request: PageRequest) -> HttpResponseBase:
    return downloads.repository_download(user=request.user)


def version_in(values: QueryDict) -> int | None:
    number = values.get("version", "")
    if number and not (number.isdecimal() and len(number) < 10):
        raise Http404
    return int(number) if number else None
