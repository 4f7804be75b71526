import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discovery.artifacts.changes import delete_artifact, restore_version, upload_file, write_file
from discovery.artifacts.files import read_artifact, save_artifact
from discovery.artifacts.models import DELETED, SAVED, Version
from discovery.artifacts.paths import clean_path, safe_name
from discovery.interests import delete_interest
from lucid.accounts import export_account, retire_user
from network.imports.signals import original_kept
from network.mailboxes import acting_as
from network.refusals import Conflict, Invalid, TooLarge
from tests.cast import ask


def write(user, path="notes/garden.md", content=b"Sow.", **options):
    return write_file(user=user, path=path, content=content, **options)


def changes(user):
    return list(
        user.events.filter(kind__in=(SAVED, DELETED)).order_by("created_at").values_list("kind", "text", "payload")
    )


def test_each_change_is_an_event_and_the_same_content_is_none(owner):
    for content in (b"Sow.", b"Sow.", b"Water."):
        artifact = write(owner, content=content)
    artifact = restore_version(artifact=artifact, number=1)

    assert [read_artifact(artifact=artifact, number=n) for n in (1, 2, None)] == [b"Sow.", b"Water.", b"Sow."]
    assert changes(owner) == [
        (SAVED, why, {"path": "notes/garden.md"}) for why in ("Add a file", "Edit a file", "Go back to version 1")
    ]


@pytest.mark.parametrize(
    "path",
    [
        *(
            "",
            "/etc/a",
            "a/../b",
            "..",
            "a//b",
            "a/",
            "a\\b",
            "C:a",
            "a\nb",
            "a /b",
            "a./b",
            "x" * 201,
            "a/" * 10 + "b",
        ),
        *(
            ".git",
            "a/.GiT/config",
            ".git.",
            ".g\u200cit/x",
            "GIT~1/x",
            ".git::$INDEX_ALLOCATION",
            "．git",
            ".gitmodules",
        ),
        *("gi7eba~1", "nul.txt", "Briefs"),
    ],
)
def test_a_path_that_could_escape_or_mislead_git_is_refused(path):
    with pytest.raises(Invalid):
        clean_path(path)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(max_size=300) | st.text(alphabet=". /\\gitGIT~1nul\u200c\u00a0é", max_size=12))
def test_any_uploaded_name_becomes_an_acceptable_one(name):
    assert clean_path(safe_name(name)) == safe_name(name)


def test_files_and_folders_cannot_collide_on_any_disk(owner):
    first = write(owner, "Notes/Café.md")
    assert write(owner, "notes/cafe\u0301.MD", b"Other.").pk == first.pk
    assert write(owner, "NOTES/new/b.md").path == "Notes/new/b.md"
    for path in ("notes", "notes/café.md/inside"):
        with pytest.raises(Conflict):
            write(owner, path)


def test_nobody_overwrites_a_version_that_they_have_not_seen(owner):
    write(owner, after=0), write(owner, content=b"Water.", after=1)
    for after in (0, 1):
        with pytest.raises(Conflict):
            write(owner, content=b"Weed.", after=after)
    assert write(owner, content=b"Water.", after=1).latest == 2


@pytest.mark.parametrize("limit", ["MAX_ARTIFACT_BYTES", "ARTIFACT_BYTES_PER_USER", "ARTIFACT_VERSIONS_PER_USER"])
def test_a_limit_refuses_and_changes_nothing(owner, settings, limit):
    setattr(settings, f"LUCID_{limit}", 1)
    write(owner, content=b"a")
    with pytest.raises(TooLarge):
        write(owner, content=b"ab")
    assert len(changes(owner)) == Version.objects.count() == 1


def test_an_imported_original_is_kept_once(owner):
    for _ in range(2):
        original_kept.send(None, user=owner, name="../vault.zip", content=b"PK")
    assert list(owner.artifacts.values_list("path", "latest")) == [("imports/vault.zip", 1)]


def test_r22_deleting_a_file_or_its_interest_leaves_no_word_of_it(owner):
    interest, kept = ask(owner), write(owner, "kept.md")
    with acting_as(owner):
        save_artifact(user=owner, path="about.md", content=b"Secret.", why="Secret", about=interest.pk)
    write(owner, "about.md", b"Edited secret.")
    delete_artifact(artifact=write(owner, "secret.md"))
    delete_interest(interest=interest)

    assert [version.artifact for version in Version.objects.all()] == [kept]
    assert changes(owner)[1:] == [(SAVED, "", {})] * 3 + [(DELETED, "", {})] * 2


def test_the_export_holds_every_version_and_retirement_leaves_none(owner):
    write(owner), write(owner, content=b"Water.")
    upload_file(user=owner, folder="/scans/", name="C:\\Users\\o\\a?.bin", content=b"\0\xff")
    export_account(user=owner, to=(file := io.BytesIO()))
    with zipfile.ZipFile(file) as archive:
        assert {row["file"]: archive.read(row["file"]) for row in json.loads(archive.read("files.json"))} == {
            "files-earlier/1/notes/garden.md": b"Sow.",
            "files/notes/garden.md": b"Water.",
            "files/scans/a_.bin": b"\0\xff",
        }
    retire_user(user=owner)
    assert not Version.objects.exists()
