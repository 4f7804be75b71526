import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from discovery.artifacts.changes import write_file
from tests.cast import api, ask
from tests.plants import signed_in

JSON = {"content_type": "application/json"}


def test_writing_editing_comparing_and_deleting_on_the_pages(owner):
    client = signed_in(owner)
    assert "notes/" in client.get("/files/new/").text
    address = client.post("/files/new/save/", {"path": "notes/garden", "content": "**Sow**\r\nbeans"}).url
    assert "<strong>Sow</strong>" in client.get(address).text
    assert "notes/</a>" in client.get("/files/").text
    assert "garden.md" in client.get("/files/?folder=notes").text

    edit = {"page": f"{address}edit/", "version": "1"}
    client.post(f"{address}save/", {**edit, "content": "**Sow**\r\n<peas>"})
    assert "<del>- beans\n</del><ins>+ &lt;peas&gt;\n</ins>" in client.get(f"{address}history/").text
    stale = client.post(f"{address}save/", {**edit, "content": "From another tab"})
    assert (stale.status_code, "From another tab" in stale.text) == (409, True)
    assert "Go back to this version" in client.get(f"{address}?version=1").text
    assert [client.get(f"{address}?version={n}").status_code for n in ("3", "x", "9" * 30)] == [404] * 3

    client.post(f"{address}delete/")
    assert client.get(address).status_code == 404


@pytest.mark.parametrize("name", ["page.html", "picture.svg", "note.md"])
def test_nothing_uploaded_runs_in_lucids_origin(owner, name):
    client, content = signed_in(owner), b"<script>run()</script>"
    address = client.post("/files/upload/", {"content": SimpleUploadedFile(name, content, "text/html")}).url
    got = client.get(f"{address}download/")

    assert "&lt;script&gt;run()" in client.get(address).text
    assert (got.getvalue(), got["Content-Type"]) == (content, "application/octet-stream")
    assert got["Content-Disposition"] == f'attachment; filename="{name}"'
    assert "sandbox" in got["Content-Security-Policy"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_reads_the_same_however_it_was_saved(owner, encoding):
    file = write_file(user=owner, path="a.md", content="# Crème brûlée\r\n\r\nFor two.\r\n".encode(encoding))
    assert "<h2>Crème brûlée</h2>\n<p>For two.</p>" in signed_in(owner).get(f"/files/{file.pk}/").text


def test_the_list_takes_as_many_queries_for_many_files_as_for_few(owner):
    client, counts = signed_in(owner), []
    client.get("/files/")
    for size in (1, 6):
        for number in range(size):
            (
                write_file(user=owner, path=f"{number}.md", content=b""),
                write_file(user=owner, path=f"{number}/a", content=b""),
            )
        with CaptureQueriesContext(connection) as queries:
            client.get("/files/")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_api(owner):
    client = api(owner)
    first = client.post("/api/v1/artifacts/", {"path": "a/b.txt", "text": "one\n"}, **JSON)
    second = client.post("/api/v1/artifacts/", {"path": "a/b.txt", "base64": "dHdvCg==", "why": "Count on"}, **JSON)
    address = f"/api/v1/artifacts/{first.json()['id']}/"

    assert (first.status_code, second.status_code, second.json()["version"]) == (201, 200, 2)
    assert client.get("/api/v1/artifacts/?folder=a").json()["results"] == [client.get(address).json()]
    assert client.get(f"{address}content/?version=1").getvalue() == b"one\n"
    assert [one["why"] for one in client.get(f"{address}versions/").json()["results"]] == ["Count on", "Add a file"]
    assert client.get(f"{address}differences/").json()["lines"] == [
        {"change": "-", "text": "one"},
        {"change": "+", "text": "two"},
    ]
    for body in ({"path": "../a", "text": ""}, {"path": "c"}, {"path": "c", "base64": "é"}):
        assert client.post("/api/v1/artifacts/", body, **JSON).status_code == 400
    assert client.delete(address).status_code == 204

    kept = client.put(f"/api/v1/interests/{ask(owner).pk}/brief/", {"keep": True}, **JSON).json()
    assert kept == {"keep": True, "artifact_id": str(owner.artifacts.get().pk)}


def test_a_download_can_be_asked_for_by_its_type(owner):
    saved = write_file(user=owner, path="a.txt", content=b"one")
    for route, kind in [(f"{saved.pk}/content", "application/octet-stream"), ("repository", "application/zip")]:
        assert api(owner).get(f"/api/v1/artifacts/{route}/", headers={"Accept": kind}).status_code == 200
