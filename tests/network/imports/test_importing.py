import io
from datetime import timedelta

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.utils import timezone

from network import queue
from network.imports import adding
from network.imports.managing import change_sharing, delete_import
from network.imports.models import Chunk, Entry
from network.imports.pieces import advance_import, is_importing, resend_imports
from network.imports.signals import original_kept
from network.inputs import edit_input
from network.models import Event, Message, Offer, User
from tests.cast import NOTE, UNRELATED, Eager, api, ask, settle, tell
from tests.network.imports.files import bring, finish, start, told, zipped

VAULT = {"1.md": NOTE, "2.md": UNRELATED}
UNCLEAR = "note,comment\nOne,Two\n"


def sharing_of(user):
    return set(user.inputs.values_list("sharing", flat=True))


def upload(name, content, **fields):
    return {"file": SimpleUploadedFile(name, content.encode()), **fields}


def test_an_import_asks_before_sharing_and_keeps_no_file(owner):
    batch = bring(owner, "v.zip", zipped({**VAULT, "a.png": "", "3.md": "%% empty %%", "4.md": NOTE}))
    assert (batch.state, batch.added, batch.reasons) == ("done", 2, {"attachment": 1, "empty": 1, "unchanged": 1})
    assert batch.problems == ["a.png: not Markdown or text.", "3.md: without any text."]
    assert set(owner.inputs.values_list("sharing", "origin")) == {("ask", "import")}
    assert (Chunk.objects.count(), Entry.objects.count(), batch.due_at) == (0, 0, None)


def test_importing_again_adds_nothing_twice_and_replaces_what_changed(owner, peer):
    bring(owner, "v.zip", zipped({**VAULT, "3.md": "Old words.", "4.md": "Secret now."}))
    edit_input(told=owner.inputs.get(text="Old words."), sharing="never")
    changed = zipped({**VAULT, "3.md": "New words.", "4.md": "---\nshare: false\n---\nSecret now."})
    again = bring(owner, "renamed.zip", changed, sharing="auto")
    assert (again.added, again.replaced, again.reasons) == (1, 1, {"unchanged": 2, "private": 1})
    assert told(owner) == [NOTE, UNRELATED, "New words."]
    assert owner.inputs.get(text="New words.").sharing == "never"
    assert not Event.objects.filter(text__in=["Old words.", "Secret now."]).exists()
    assert bring(peer, "v.zip", zipped(VAULT)).added == 2


def test_the_same_id_in_another_file_is_another_note(owner):
    for name, text in [("a.csv", "One"), ("b.csv", "Two"), ("a (1).csv", "Three"), ("b.csv", "Four")]:
        bring(owner, name, f"id,text\n1,{text}\n")
    assert told(owner) == ["One", "Three", "Four"]


def test_an_unrelated_file_of_the_same_name_and_ids_replaces_nothing(owner):
    def export(rows):
        return bring(owner, "export.csv", "id,text\n" + "".join(f"{n},{row}\n" for n, row in enumerate(rows, 1)))

    books = ["Middlemarch is worth the length", "Piranesi is best read cold", "Skip the sequel to Dune"]
    tools = ["The blue drill needs a battery", "Ladders hang in the shed", "Our saw is blunt"]
    export(books)
    assert export(tools).replaced == 0
    edited = [f"{row} (checked)" for row in books]
    assert export(edited).replaced == 3
    assert export([*tools[:2], "Our saw is sharp again"]).replaced == 1
    assert told(owner) == [*tools[:2], *edited, "Our saw is sharp again"]


def test_one_stock_note_does_not_make_two_vaults_one(owner):
    bring(owner, "home.zip", zipped({"0.md": "Welcome.", "1.md": "Buy milk.", "2.md": "Call Jo."}))
    work = bring(owner, "work.zip", zipped({"0.md": "Welcome.", "1.md": "Send the bill.", "2.md": "Book a room."}))
    assert (work.added, work.replaced, work.notes.count(), len(told(owner))) == (2, 0, 2, 5)


def test_unchanged_notes_go_with_the_newest_import(owner):
    old, new = bring(owner, "a.csv", "text\nA\nB\n"), bring(owner, "a (1).csv", "text\nA\nB\nC\n")
    delete_import(batch=old)
    assert (finish(old), told(owner), sharing_of(owner)) == (None, list("ABC"), {"ask"})
    delete_import(batch=new)
    assert (finish(new), told(owner)) == (None, [])


@pytest.mark.parametrize(
    ("old", "new", "stricter"), [("auto", "never", "never"), ("auto", "ask", "ask"), ("ask", "auto", "ask")]
)
def test_an_unchanged_note_gets_the_stricter_sharing(owner, old, new, stricter):
    bring(owner, "v.zip", zipped(VAULT), sharing=old)
    settle(Eager)
    assert bring(owner, "v.zip", zipped(VAULT), sharing=new).notes.count() == 2
    assert (sharing_of(owner), owner.offers.filter(withdrawn=False).exists()) == ({stricter}, stricter != "never")


@pytest.mark.parametrize(("new", "outcome"), [("never", "never"), ("ask", "ask"), ("auto", "never")])
def test_importing_again_never_widens_a_change_of_sharing_that_is_under_way(owner, new, outcome):
    old = change_sharing(batch=bring(owner, "v.zip", zipped(VAULT), sharing="never"), sharing="ask")
    bring(owner, "v.zip", zipped(VAULT), sharing=new)
    finish(old)
    assert sharing_of(owner) == {outcome}


def test_questions_lock_nobody_out_and_only_the_newest_keep_their_files(owner, settings):
    settings.LUCID_IMPORTS_AT_ONCE = 2
    for name in "abc":
        bring(owner, f"{name}.csv", UNCLEAR)
    assert list(owner.imports.order_by("name").values_list("stage", flat=True)) == ["failed", "asking", "asking"]
    assert (Chunk.objects.count(), bring(owner, "d.txt", "One").added) == (2, 1)


def test_only_an_import_that_can_go_on_counts_as_work(owner):
    batch = start(owner, "a.csv", UNCLEAR)
    assert is_importing()
    finish(batch)
    assert not is_importing()
    delete_import(batch=batch)
    assert is_importing()
    User.objects.filter(pk=owner.pk).update(status=User.Status.DISABLED)
    assert not is_importing()


def test_stray_bytes_change_neither_a_note_nor_its_privacy(owner):
    files = {
        "1.txt": "\x1b[32mThe\xa0café is open.\x1b[0m\0 \nDaily.",
        "2.md": "---\nshare: false\n---\nThe café diary.\0\n",
    }
    assert (bring(owner, "v.zip", zipped(files)).reasons, told(owner)) == (
        {"private": 1},
        ["The café is open.\nDaily."],
    )


def test_a_long_note_is_split_and_loses_no_word(owner, settings):
    settings.LUCID_MAX_INPUT = 200
    text = " ".join(f"This is sentence {number}." for number in range(30))
    assert bring(owner, "long.txt", text).added == 1
    assert (len(told(owner)), " ".join(told(owner))) == (4, text)


def test_a_piece_that_dies_is_sent_again_and_adds_nothing_twice(owner, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(adding, "ENTRIES_PER_PIECE", 2)
    batch = start(owner, "a.txt.csv", "text\nA\nB\nC\nD\nE\n")
    for _ in range(2):
        advance_import(import_id=batch.pk)
    with monkeypatch.context() as dying:
        dying.setattr(adding, "go_on", None)
        with pytest.raises(TypeError):
            advance_import(import_id=batch.pk)
    assert told(owner) == ["A", "B"]
    with time_machine.travel(timezone.now() + timedelta(minutes=1)), django_capture_on_commit_callbacks(execute=True):
        resend_imports()
        resend_imports()
    assert queue.waiting_tasks(queue.BULK) == 1
    assert (finish(batch).added, told(owner)) == (5, list("ABCDE"))


@pytest.mark.parametrize("act", [delete_import, lambda batch: change_sharing(batch=batch, sharing="never")])
def test_privacy_takes_effect_before_any_piece_runs(owner, peer, act):
    batch = bring(owner, "v.zip", zipped(VAULT))
    ask(peer)
    settle(Eager)
    assert Message.objects.filter(author=owner, state="held").exists()
    act(batch=batch)
    assert sharing_of(owner) == {"never"}
    assert not Offer.objects.filter(withdrawn=False).exists()
    assert not Message.objects.filter(author=owner, state="held").exists()


def test_deleting_erases_its_notes_and_no_others(owner):
    tell(owner, "Typed.")
    batch = bring(owner, "v.zip", zipped(VAULT))
    delete_import(batch=batch)
    assert (finish(batch), told(owner), Event.objects.filter(text=NOTE).count()) == (None, ["Typed."], 0)


def test_sharing_a_private_import_makes_its_offers(owner):
    batch = finish(change_sharing(batch=bring(owner, "v.zip", zipped(VAULT), sharing="never"), sharing="auto"))
    settle(Eager)
    assert (sharing_of(owner), owner.offers.count()) == ({"auto"}, 2)
    change_sharing(batch=batch, sharing="ask")
    assert (sharing_of(owner), owner.offers.filter(withdrawn=False).count()) == ({"ask"}, 2)


def test_the_original_is_handed_over_only_if_asked(owner):
    kept = []

    def receiver(user, name, content, **_):
        kept.append((user, name, content))

    original_kept.connect(receiver)
    bring(owner, "a.txt", "One")
    bring(owner, "b.txt", "Two", keep_original=True)
    original_kept.disconnect(receiver)
    assert kept == [(owner, "b.txt", b"Two")]


def test_a_file_past_a_limit_adds_nothing(owner, settings):
    settings.LUCID_MAX_IMPORT_ENTRIES = 2
    batch = bring(owner, "a.csv", "text\nA\nB\nC\n")
    assert (batch.state, told(owner), Chunk.objects.count()) == ("failed", [], 0)
    assert "limit of 2 entries" in batch.problems[0]


def test_the_api_names_the_columns_and_the_limit(owner, outsider, settings):
    client = api(owner)
    answer = client.post("/api/v1/imports/", upload("a.csv", UNCLEAR))
    route = f"/api/v1/imports/{answer.json()['id']}/"
    finish(owner.imports.get())
    assert (answer.status_code, client.get(route).json()["state"]) == (202, "failed")
    assert "“note”, “comment”" in client.get(route).json()["problems"][0]
    assert api(outsider).get(route).status_code == 404
    client.post("/api/v1/imports/", upload("a.csv", UNCLEAR, column="note", sharing="never"))
    finish(owner.imports.get(column="note"))
    assert (told(owner), sharing_of(owner)) == (["One"], {"never"})
    settings.LUCID_MAX_UPLOAD_BYTES = 10
    for size in (11, 50_000):
        refused = client.post("/api/v1/imports/", upload("a.txt", "x" * size))
        assert (refused.status_code, "limit of 10 bytes" in refused.json()["detail"]) == (413, True)


def test_an_unanswered_question_does_not_keep_the_file(owner):
    batch = bring(owner, "a.csv", UNCLEAR)
    assert Chunk.objects.count() == 1
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert (finish(batch).stage, Chunk.objects.count()) == ("failed", 0)


def test_the_page_asks_for_the_column_then_shows_progress_and_the_report(owner, client):
    owner.consented_at = timezone.now()
    owner.save()
    client.force_login(owner)
    address = client.post("/imports/new/", upload("<b>.csv", UNCLEAR + "Three,\n"))["Location"]
    batch = finish(owner.imports.get())
    assert 'value="comment"' in client.get(address).text
    client.post(f"{address}column/", {"column": "comment"})
    assert "<progress" in client.get(address).text
    assert "&lt;b&gt;.csv" in client.get("/imports/").text
    finish(batch)
    assert "Added 1 note." in client.get(address).text
    assert "Line 3: no text in “comment”." in client.get(address).text


def test_the_command_imports_a_folder(owner, tmp_path):
    (tmp_path / "Ferry times.md").write_text(UNRELATED)
    (tmp_path / "map.png").write_bytes(b"\x89PNG")
    output = io.StringIO()
    call_command("import_notes", tmp_path, user="Olive", stdout=output)
    assert output.getvalue().startswith("Added 1 (0 replaced), skipped 1.")
    assert told(owner) == [f"Ferry times\n{UNRELATED}"]
    with pytest.raises(CommandError, match="Cannot read"):
        call_command("import_notes", tmp_path / "missing.md", user="Olive")
