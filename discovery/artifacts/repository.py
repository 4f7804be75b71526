"""Replays a user's events as a git repository. Nothing but the log and its contents goes into a commit."""

import stat
import zipfile
from collections.abc import Iterator
from io import BytesIO
from typing import IO

from dulwich.index import IndexEntry, write_index_dict
from dulwich.objects import Blob, Commit, ObjectID, ShaFile, Tree
from dulwich.pack import SHA1Writer

from discovery.artifacts.models import DELETED, SAVED, Version
from network.models import Event, User

ROOT = "lucid-files"
AUTHOR = b"Lucid <lucid@lucid.invalid>"
FILE = stat.S_IFREG | 0o644
CONFIG = b"[core]\n\trepositoryformatversion = 0\n\tfilemode = false\n\tbare = false\n\tautocrlf = false\n"


class Replay:
    def __init__(self) -> None:
        self.head: ObjectID | None = None
        self.files: dict[str, tuple[ObjectID, int]] = {}  # each path's blob, and the version that it was made from
        self._folders: dict[str, Tree] = {"": Tree()}

    def objects(self, user: User) -> Iterator[ShaFile]:
        """One commit for each change. A deleted file is in none, so its deletion is an empty commit."""
        changes = list(user.events.filter(kind__in=(SAVED, DELETED)).order_by("created_at"))
        versions = dict(Version.objects.filter(artifact__user=user).values_list("event", "pk"))
        for event in changes:
            if event.kind == DELETED:
                yield self._folders[""]
                yield self._commit(event, "Delete a file, with its history")
            elif event.payload and event.pk in versions:
                yield from self._put(event.payload["path"], versions[event.pk])
                yield self._commit(event, f"{event.text}\n\n{event.payload['path']}")

    def _put(self, path: str, version: int) -> Iterator[ShaFile]:
        blob = Blob.from_string(_content(version))
        self.files[path] = blob.id, version
        yield blob
        mode, id = FILE, blob.id
        while path:
            path, _, name = path.rpartition("/")
            folder = self._folders.setdefault(path, Tree())
            folder.add(name.encode(), mode, id)
            yield folder
            mode, id = stat.S_IFDIR, folder.id

    def _commit(self, event: Event, message: str) -> Commit:
        commit = Commit()
        commit.tree, commit.parents = self._folders[""].id, [self.head] if self.head else []
        commit.author = commit.committer = AUTHOR
        commit.author_time = commit.commit_time = int(event.created_at.timestamp())
        commit.author_timezone = commit.commit_timezone = 0
        commit.message = f"{message}\n\nEvent: {event.pk}\n".encode()
        self.head = commit.id
        return commit


def write_repository(*, user: User, to: IO[bytes]) -> None:
    """A zip of a checked-out repository with a clean status."""
    replay, written = Replay(), set()
    with zipfile.ZipFile(to, "w") as archive:

        def add(name: str, content: bytes, compression: int = zipfile.ZIP_STORED) -> None:
            entry = zipfile.ZipInfo(f"{ROOT}/{name}")
            entry.external_attr = FILE << 16
            archive.writestr(entry, content, compression)

        for folder in ("objects", "refs", "refs/heads"):
            archive.mkdir(f"{ROOT}/.git/{folder}", 0o755)
        for one in replay.objects(user):
            if (id := one.id.decode()) not in written:
                written.add(id)
                add(f".git/objects/{id[:2]}/{id[2:]}", one.as_legacy_object())
        add(".git/HEAD", b"ref: refs/heads/main\n")
        add(".git/config", CONFIG)
        if replay.head:
            add(".git/refs/heads/main", replay.head + b"\n")
        entries = {}
        for path, (blob, version) in replay.files.items():
            add(path, content := _content(version), zipfile.ZIP_DEFLATED)
            entries[path.encode()] = IndexEntry(0, 0, 0, 0, FILE, 0, 0, len(content), blob)
        add(".git/index", _index(entries))


def _index(entries: dict[bytes, IndexEntry]) -> bytes:
    writer = SHA1Writer(file := BytesIO())
    write_index_dict(writer, entries)
    writer.write_sha()
    return file.getvalue()


def _content(version: int) -> bytes:
    return bytes(Version.objects.filter(pk=version).values_list("content", flat=True).first() or b"")
