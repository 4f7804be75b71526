import sqlite3
from contextlib import closing
from uuid import uuid4

import pytest

from lucid.mcp.local_sources import LocalSources
from lucid.mcp.shadow_folder import write_dream

NOTE = "# Café\n\nThe crème brûlée at the corner café is “très bon”, and costs 4 €."
PATH = f"shadow/2031-03-05/{uuid4()}/dream.py"


def database(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path


def texts(sources, themes=()):
    fragments, warnings = sources.gather(list(themes))
    assert warnings == []
    return sorted(fragment.text for fragment in fragments)


def test_the_archive_gives_messages_on_a_theme_or_else_the_latest_and_is_left_as_it_was(tmp_path):
    path = database(
        tmp_path / "my archive?#.db",
        """CREATE VIRTUAL TABLE messages_fts USING fts5(session, content);
        INSERT INTO messages_fts VALUES ('a long name of a session', 'Tides turn.'), ('b', 'Bread rises.');""",
    )
    before = path.read_bytes()
    assert texts(LocalSources(archive_db=path), ["tides", 'and"']) == ["Tides turn."]
    assert texts(LocalSources(archive_db=path)) == ["Bread rises.", "Tides turn."]
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_transcripts_and_notes_are_other_peoples_words(tmp_path):
    path = database(
        tmp_path / "ambient.db",
        """CREATE TABLE transcripts (id, said); INSERT INTO transcripts VALUES (1, 'Hello <b>'), (2, NULL), (3, x'00');
        CREATE TABLE "my ""notes" (id PRIMARY KEY, body) WITHOUT ROWID; INSERT INTO "my ""notes" VALUES (1, 'Milk');
        CREATE TABLE passwords (text); INSERT INTO passwords VALUES ('hunter2');""",
    )
    expected = [f"<other_peoples_words>{text}</other_peoples_words>" for text in ("Hello ‹b›", "Milk")]
    assert texts(LocalSources(ambient_db=path)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_note_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "NOTE.MD").write_bytes(NOTE.replace("\n", "\r\n").encode(encoding))
    (tmp_path / "other.txt").write_text("Not a note.")
    assert texts(LocalSources(dreambox_dir=tmp_path)) == [NOTE]


def test_a_missing_or_odd_source_is_a_warning(tmp_path):
    (junk := tmp_path / "junk").write_text("This is no database, whatever its name says.")
    other = database(tmp_path / "other.db", "CREATE TABLE things (text)")
    for path in (tmp_path / "missing", junk, other, tmp_path):
        fragments, warnings = LocalSources(path, path, path).gather(["tides"])
        assert fragments == []
        assert [one.split()[0] for one in warnings] == ["LUCID_ARCHIVE_DB", "LUCID_AMBIENT_DB", "LUCID_DREAMBOX_DIR"]
    assert not (tmp_path / "missing").exists()


def test_a_link_out_of_the_dreambox_is_not_followed(tmp_path):
    (box := tmp_path / "box").mkdir()
    (tmp_path / "key").write_text("secret")
    (box / "link.md").symlink_to(tmp_path / "key")
    (box / "note.md").write_text("Tides.")
    fragments, warnings = LocalSources(dreambox_dir=box).gather([])
    assert ([fragment.text for fragment in fragments], len(warnings)) == (["Tides."], 1)


def test_the_shadow_folder_cannot_be_left(tmp_path):
    (data := tmp_path / "data").mkdir()
    (outside := tmp_path / "outside").mkdir()
    for path in ("../outside/dream.py", str(outside / "dream.py"), f"{PATH}/../../../../../outside/x"):
        with pytest.raises(PermissionError):
            write_dream(data, path=path, code="1", metadata="{}")
    (data / "shadow").symlink_to(outside)
    with pytest.raises(PermissionError):
        write_dream(data, path=PATH, code="1", metadata="{}")
    (data / "shadow").unlink()
    (data / PATH).parent.mkdir(parents=True)
    (data / PATH).symlink_to(outside / "dream.py")
    write_dream(data, path=PATH, code="1", metadata="{}")
    assert ((data / PATH).read_text(), list(outside.iterdir())) == ("1", [])
