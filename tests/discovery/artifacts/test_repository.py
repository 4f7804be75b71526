from datetime import timedelta

import time_machine
from django.utils import timezone

from discovery.artifacts.changes import delete_artifact, write_file
from tests.cast import api
from tests.git import unzipped


def download(user, into):
    return unzipped(api(user).get("/api/v1/artifacts/repository/").getvalue(), into)


def test_git_accepts_it_as_unzipped_and_a_replay_gives_the_same_commits(owner, tmp_path):
    files = [("a/b/c.md", b"1\r\n"), ("a.md", b"\0\xff"), ("a/b/c.md", b"2\n"), ("a-é/空.txt", b""), ("a/d", b"2\n")]
    for number, (path, content) in enumerate(files):
        with time_machine.travel(timezone.now() - timedelta(hours=number), tick=False):
            write_file(user=owner, path=path, content=content, why=f"Change {number}")
    git = download(owner, tmp_path / "first")

    assert git("fsck", "--strict", "--full") == git("status", "--porcelain") == ""
    assert git("log", "--reverse", "--format=%s").splitlines() == [f"Change {number}" for number in range(5)]
    assert git("ls-files").splitlines() == ["a-é/空.txt", "a.md", "a/b/c.md", "a/d"]
    assert git("show", "HEAD~3:a/b/c.md") == "1\n"

    write_file(user=owner, path="later.md", content=b"3")
    assert download(owner, tmp_path / "again")("rev-parse", "HEAD~1") == git("rev-parse", "HEAD")


def test_r22_a_deleted_file_is_in_no_commit(owner, tmp_path):
    delete_artifact(artifact=write_file(user=owner, path="secret.md", content=b"secret", why="secret"))
    write_file(user=owner, path="kept.md", content=b"kept")
    git = download(owner, tmp_path)

    assert git("fsck", "--strict") == ""
    assert git("log", "--format=%s").splitlines() == ["Add a file", "Delete a file, with its history"]
    assert "secret" not in git("log", "--patch")


def test_no_files_make_an_empty_repository(owner, tmp_path):
    assert download(owner, tmp_path)("status", "--porcelain") == ""
