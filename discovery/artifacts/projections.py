"""Folders, files, their history and their differences, as pages and the API show them."""

import difflib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import F, OuterRef, QuerySet, Subquery

from discovery.artifacts.files import read_artifact
from discovery.artifacts.models import Artifact, Version
from discovery.artifacts.paths import fold
from network.decoding import decode
from network.models import User

# Larger files are only downloaded: rendering and comparing take more than linear time.
MOST_SHOWN_BYTES = 300_000
MOST_COMPARED_LINES = 4_000
UTF_16 = (b"\xff\xfe", b"\xfe\xff")


@dataclass(frozen=True)
class FileView:
    id: UUID
    path: str
    size: int
    version: int
    is_brief: bool
    updated_at: datetime

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_markdown(self) -> bool:
        return self.path.lower().endswith((".md", ".markdown"))


@dataclass(frozen=True)
class Folder:
    name: str
    path: str
    files: int = 0


@dataclass(frozen=True)
class VersionView:
    number: int
    size: int
    why: str
    created_at: datetime


@dataclass(frozen=True)
class Line:
    change: str  # "+", "-", " ", or "@" where unchanged lines are left out
    text: str


def files_under(*, viewer: User, folder: str = "") -> QuerySet[Artifact]:
    size = Version.objects.filter(artifact=OuterRef("pk"), number=OuterRef("latest")).values("size")
    rows = viewer.artifacts.filter(folded__startswith=f"{fold(folder)}/" if folder else "")
    return rows.annotate(size=Subquery(size)).order_by("folded")


def files_in(*, viewer: User, folder: str) -> QuerySet[Artifact]:
    depth = folder.count("/") + 1 if folder else 0
    return files_under(viewer=viewer, folder=folder).filter(path__regex=rf"^([^/]+/){{{min(depth, 99)}}}[^/]+$")


def folders_in(*, viewer: User, folder: str) -> list[Folder]:
    depth = folder.count("/") + 1 if folder else 0
    paths = (path.split("/") for path in files_under(viewer=viewer, folder=folder).values_list("path", flat=True))
    counts = Counter(tuple(names[: depth + 1]) for names in paths if len(names) > depth + 1)
    return [Folder(names[-1], "/".join(names), count) for names, count in counts.items()]


def trail(folder: str) -> list[Folder]:
    names = folder.split("/") if folder else []
    return [Folder(name, "/".join(names[: place + 1])) for place, name in enumerate(names)]


def describe_files(artifacts: Iterable[Artifact]) -> list[FileView]:
    """Takes rows of `files_under`."""
    return [FileView(a.pk, a.path, a.size, a.latest, a.is_brief, a.updated_at) for a in artifacts]  # type: ignore[attr-defined]


def describe_file(artifact: Artifact) -> FileView:
    return describe_files(files_under(viewer=artifact.user).filter(pk=artifact.pk))[0]


def history(*, artifact: Artifact) -> QuerySet[Version]:
    versions = artifact.versions.select_related("event").defer("content", "pieces")
    return versions.annotate(created_at=F("event__created_at")).order_by("-number")


def describe_versions(versions: Iterable[Version]) -> list[VersionView]:
    return [VersionView(one.number, one.size, one.event.text, one.event.created_at) for one in versions]


def text_of(*, artifact: Artifact, number: int) -> str | None:
    """None for what is too large to show, or is not text."""
    if artifact.versions.filter(number=number, size__gt=MOST_SHOWN_BYTES).exists():
        return None
    content = read_artifact(artifact=artifact, number=number)
    if content.startswith(b"%PDF") or (b"\0" in content and not content.startswith(UTF_16)):
        return None
    return decode(content)


def differences(*, artifact: Artifact, number: int) -> list[Line] | None:
    """What this version changed. None if either side cannot be shown."""
    after = text_of(artifact=artifact, number=number)
    before = text_of(artifact=artifact, number=number - 1) if number > 1 else ""
    if before is None or after is None:
        return None
    old, new = before.splitlines(), after.splitlines()
    if max(len(old), len(new)) > MOST_COMPARED_LINES:
        return None
    lines = list(difflib.unified_diff(old, new, lineterm=""))[3:]
    return [Line(line[0], "" if line[0] == "@" else line[1:]) for line in lines]
