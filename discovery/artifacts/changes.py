"""What a user does to their own files."""

from discovery.artifacts import files
from discovery.artifacts.models import Artifact
from discovery.artifacts.paths import clean_path, safe_name
from network.mailboxes import acting_as
from network.models import User
from network.refusals import Conflict


def write_file(*, user: User, path: str, content: bytes, why: str = "", after: int | None = None) -> Artifact:
    """`after` is the version that the writer saw, or 0 for a new file, so that nobody overwrites unawares."""
    with acting_as(user):
        there = files.artifact_at(user=user, path=clean_path(path))
        if there and after not in (None, there.latest) and files.read_artifact(artifact=there) != content:
            if after == 0:
                raise Conflict(f"There is already a file at “{there.path}”. Choose another name.", field="path")
            raise Conflict("This file has changed since you opened it. Compare before you save.", field="content")
        why = why.strip() or ("Edit a file" if there else "Add a file")
        return files.save_artifact(user=user, path=path, content=content, why=why)


def upload_file(*, user: User, folder: str, name: str, content: bytes) -> Artifact:
    """A file with the name of an earlier one becomes its next version."""
    path = f"{folder.strip().strip('/')}/{safe_name(name)}".removeprefix("/")
    return write_file(user=user, path=path, content=content, why="Upload a file")


def keep_original(*, user: User, name: str, content: bytes, **signal: object) -> None:
    """Receives `original_kept`. Sent again with the same file, it changes nothing."""
    write_file(user=user, path=f"imports/{safe_name(name)}", content=content, why="Keep an imported original")


def restore_version(*, artifact: Artifact, number: int) -> Artifact:
    content = files.read_artifact(artifact=artifact, number=number)
    return write_file(user=artifact.user, path=artifact.path, content=content, why=f"Go back to version {number}")


def delete_artifact(*, artifact: Artifact) -> None:
    with acting_as(artifact.user):
        files.erase_artifacts(user=artifact.user, artifacts=Artifact.objects.filter(pk=artifact.pk))
