"""Saving, reading and erasing artifacts. Whoever changes one holds its user's mailbox."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import count
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Count, Max, QuerySet, Sum
from django.shortcuts import get_object_or_404
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from discovery.artifacts.models import DELETED, SAVED, Artifact, Version
from discovery.artifacts.paths import clean_path, fold, numbered
from discovery.artifacts.pieces import Piece, stored
from network import events
from network.models import Event, User
from network.refusals import Conflict, TooLarge
from network.texts import clean_line

MAX_WHY = 200


@dataclass(frozen=True)
class Room:
    bytes: int
    versions: int


def own_artifact(*, viewer: User, artifact_id: object) -> Artifact:
    return get_object_or_404(Artifact, user=viewer, pk=artifact_id)


def artifact_at(*, user: User, path: str) -> Artifact | None:
    return user.artifacts.filter(folded=fold(path)).first()


def free_path(*, user: User, path: str) -> str:
    """The path itself, or else the first numbered one that is neither a file nor a folder."""
    candidates = (numbered(path, number) for number in count(1))
    return next(one for one in candidates if not artifact_at(user=user, path=one) and not _inside(user, one).exists())


def read_artifact(*, artifact: Artifact, number: int | None = None) -> bytes:
    """The newest version, unless another is named."""
    versions = artifact.versions.defer("pieces")
    return bytes(get_object_or_404(versions, number=artifact.latest if number is None else number).content)


def save_artifact(*, user: User, path: str, content: bytes, why: str, about: UUID | None = None) -> Artifact:
    """Adds a version unless the content is the same. Deleting the interest `about` will erase the file.

    A refusal comes before any write, so the caller's transaction can go on.
    """
    return _save(user, path, why, about, {"content": content, "size": len(content)})


def save_brief(*, user: User, path: str, pieces: Sequence[Piece], why: str, about: UUID | None) -> Artifact:
    return _save(user, path, why, about, stored(pieces))


def erase_artifacts(*, user: User, artifacts: QuerySet[Artifact]) -> None:
    """Every version goes. The log keeps only that a file was deleted."""
    for pk in list(artifacts.values_list("pk", flat=True)):
        events.blank(Event.objects.filter(subject=pk, kind=SAVED))
        _record(user, kind=DELETED, subject=pk)
        Artifact.objects.filter(pk=pk).delete()


def room_used(*, user: User) -> Room:
    used = Version.objects.filter(artifact__user=user).aggregate(bytes=Sum("size", default=0), versions=Count("pk"))
    return Room(**used)


def require_size(size: int) -> None:
    if size > settings.LUCID_MAX_ARTIFACT_BYTES:
        limit = filesizeformat(settings.LUCID_MAX_ARTIFACT_BYTES)
        raise TooLarge(f"This file is {filesizeformat(size)}; the limit is {limit}.", field="content")


def _save(user: User, path: str, why: str, about: UUID | None, fields: dict[str, Any]) -> Artifact:
    path, why, is_brief = clean_path(path), clean_line(why, field="why", limit=MAX_WHY), "pieces" in fields
    require_size(fields["size"])
    artifact = artifact_at(user=user, path=path)
    if artifact is None:
        artifact = Artifact(user=user, path=_placed(user, path), folded=fold(path), is_brief=is_brief)
    elif artifact.is_brief != is_brief:
        raise Conflict(f"“{artifact.path}” is a brief, which Lucid writes. Choose another name.", field="path")
    elif read_artifact(artifact=artifact) == fields["content"]:
        return artifact
    _require_room(user, fields["size"])
    event = _record(user, kind=SAVED, subject=artifact.pk, text=why, payload={"path": artifact.path})
    artifact.about, artifact.latest, artifact.updated_at = (
        artifact.about or about,
        artifact.latest + 1,
        event.created_at,
    )
    artifact.save()
    Version.objects.create(artifact=artifact, event=event, number=artifact.latest, **fields)
    return artifact


def _placed(user: User, path: str) -> str:
    """A new file's path, with its folders spelt as they already are."""
    names = path.split("/")
    folders = ["/".join(names[:depth]) for depth in range(len(names) - 1, 0, -1)]
    if _inside(user, path).exists():
        raise Conflict(f"“{path}” is a folder. Choose another name.", field="path")
    if file := user.artifacts.filter(folded__in=map(fold, folders)).first():
        raise Conflict(f"“{file.path}” is a file, so it cannot hold another.", field="path")
    for folder in folders:
        if neighbour := _inside(user, folder).first():
            depth = folder.count("/") + 1
            return "/".join(neighbour.path.split("/")[:depth] + names[depth:])
    return path


def _inside(user: User, folder: str) -> QuerySet[Artifact]:
    return user.artifacts.filter(folded__startswith=f"{fold(folder)}/")


def _require_room(user: User, size: int) -> None:
    used = room_used(user=user)
    if used.bytes + size > settings.LUCID_ARTIFACT_BYTES_PER_USER:
        limit = filesizeformat(settings.LUCID_ARTIFACT_BYTES_PER_USER)
    elif used.versions >= settings.LUCID_ARTIFACT_VERSIONS_PER_USER:
        limit = f"{settings.LUCID_ARTIFACT_VERSIONS_PER_USER:,} versions"
    else:
        return
    raise TooLarge(f"Your files and their history may take up {limit}. Delete some first.", field="content")


def _record(user: User, **fields: Any) -> Event:
    """A user's changes get rising times even if the clock is put back, so a replay has only one order."""
    now = timezone.now()
    last = user.events.filter(kind__in=(SAVED, DELETED), created_at__gte=now).aggregate(at=Max("created_at"))["at"]
    return Event.objects.create(author=user, created_at=last + timedelta(microseconds=1) if last else now, **fields)
