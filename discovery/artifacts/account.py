"""This app's share of a user's export and erasure."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models import F

from discovery.artifacts.files import erase_artifacts
from discovery.artifacts.models import Artifact, LivingBrief, Version
from discovery.artifacts.pieces import forget_interest, forget_peer
from discovery.models import Interest
from network.mailboxes import Mailboxes
from network.models import User

EXPORTED = (Artifact, Version, LivingBrief)
ERASED = (Artifact, Version, LivingBrief)

INDEX = "files.json"


class Files(Mapping[str, Any]):
    """Reads each file only when the archive asks for it, so one at a time is in memory."""

    def __init__(self, user: User) -> None:
        versions = Version.objects.filter(artifact__user=user).order_by("artifact__folded", "number")
        self._versions: dict[str, int] = {}
        self._index = []
        for row in versions.values(
            "pk",
            "number",
            "size",
            path=F("artifact__path"),
            latest=F("artifact__latest"),
            living_brief_of=F("artifact__living"),
            why=F("event__text"),
            created_at=F("event__created_at"),
        ):
            folder = "files" if row["number"] == row["latest"] else f"files-earlier/{row['number']}"
            name = f"{folder}/{row['path']}"
            self._versions[name] = row["pk"]
            self._index.append({"file": name, **{key: value for key, value in row.items() if key != "pk"}})

    def __getitem__(self, name: str) -> Any:
        if name == INDEX:
            return self._index
        # A file that was deleted while the export was being written comes out empty.
        return bytes(Version.objects.filter(pk=self._versions[name]).values_list("content", flat=True).first() or b"")

    def __iter__(self) -> Iterator[str]:
        return iter([INDEX, *self._versions])

    def __len__(self) -> int:
        return len(self._versions) + 1


def export(user: User) -> Mapping[str, Any]:
    return Files(user)


def erase(mailboxes: Mailboxes, user: User) -> None:
    user.artifacts.all().delete()
    forget_peer(peer=user)


def erase_interest(mailboxes: Mailboxes, interest: Interest) -> None:
    erase_artifacts(user=interest.user, artifacts=interest.user.artifacts.filter(about=interest.pk))
    forget_interest(interest_id=interest.pk)
