"""A user's bytes leave as an attachment of no type, so a browser never runs them in Lucid's origin."""

from io import BytesIO
from tempfile import TemporaryFile

from django.http import FileResponse

from discovery.artifacts.files import read_artifact
from discovery.artifacts.models import Artifact
from network.models import User


def file_download(*, artifact: Artifact, number: int | None) -> FileResponse:
    return FileResponse(
        BytesIO(read_artifact(artifact=artifact, number=number)),
        as_attachment=True,
        filename=artifact.path.rpartition("/")[2],
        content_type="application/octet-stream",
        headers={"Content-Security-Policy": "default-src 'none'; sandbox", "X-Content-Type-Options": "nosniff"},
    )


def repository_download(*, user: User) -> FileResponse:
    # Only this needs dulwich, so no process loads it before.
    from discovery.artifacts.repository import ROOT, write_repository

    file = TemporaryFile()  # noqa: SIM115  The response closes it.
    write_repository(user=user, to=file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{ROOT}.zip")
