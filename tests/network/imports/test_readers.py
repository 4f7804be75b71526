import io
import zipfile

import pytest

from network.imports.markdown import readable_text
from network.imports.readers import read_file
from network.imports.readers.items import Unreadable, WhichColumn
from tests.network.imports.files import zipped

TEXTS = ["The café on the quay sells crème brûlée, warm.", "Müller’s yard takes old paint"]
CLEAN = f'id,text\n1,"{TEXTS[0]}"\n2,{TEXTS[1]}\n'
BOOKMARKS = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<DL><p><DT><H3>Food</H3><DD>A folder's own description
<DL><p><DT><A HREF="https://example.org/?a=1&amp;b=2" TAGS="bread,rye">Rye &amp; spelt</A>
<DD>Open on Sundays
<DT><A HREF="javascript:void(0)">A bookmarklet</A></DL><p>
<DT><A HREF="https://example.com/">Last</A>
"""


def read(name, content, column=""):
    """Each item's text, or why it is skipped."""
    content = content.encode() if isinstance(content, str) else content
    return [item.skip or item.text for item in read_file(io.BytesIO(content), name=name, column=column)]


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n,\n")),
        *(f"ID{mark} Text \n1{mark}{TEXTS[0]}\n2{mark}{TEXTS[1]}" for mark in ";\t|"),
        *(title + CLEAN for title in ("sep=,\n", "Notes\n\n", "Notes,\n", "Exported,2026-01-02\n")),
        f'Shop,What I saw\nA,"{TEXTS[0]}"\nB,{TEXTS[1]}\n',
        f"```csv\n{CLEAN}```\n",
        f"text\n{TEXTS[0]}\n{TEXTS[1]}\n",
        f"{TEXTS[0]}\n{TEXTS[1]}\n",
        f'1,"{TEXTS[0]}"\n2,{TEXTS[1]}\n',
    ],
    ids=lambda content: ascii(content[:16]),
)
def test_a_csv_as_people_save_it_reads_like_a_clean_one(content):
    assert read("notes.CSV", content) == TEXTS


def test_an_accent_far_into_a_file_decides_its_encoding():
    content = "text\n" + f"{'plain ' * 100}\n" * 500 + TEXTS[0]
    assert read("a.csv", content.encode("cp1252"))[-1] == TEXTS[0]


def test_a_bad_row_does_not_sink_the_rest():
    rows = 'id,text,share\n1,"never closed,\n2,Two,\n3,too,many,cells\n4,,\n5,Five,FALSE\n6,"Six\nlines",\n'
    assert read("a.csv", rows) == ["unreadable", "Two", "unreadable", "empty", "private", "Six\nlines"]
    lines = '{"Text": "One"}\n{"text": \n\n7\n"Two"\n{"text": 3}\n' + "[" * 100_000
    assert read("a.jsonl", lines) == ["One", "unreadable", "unreadable", "Two", "empty", "unreadable"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "note,comment\nOne,Two\n"), ("a.json", '[{"note": "One", "comment": "Two"}]')]
)
def test_an_unclear_text_column_is_never_guessed(name, content):
    for column in ("", "missing"):
        with pytest.raises(WhichColumn, match=r"“note”, “comment”.*`column`"):
            read(name, content, column)
    assert read(name, content, "Comment") == ["Two"]


def test_ids_are_not_taken_for_notes():
    assert read("a.csv", "id,text\n1,\n") == ["empty"]
    with pytest.raises(WhichColumn):
        read("a.jsonl", '{"id": 1}')


def test_bookmarks_keep_their_description_tags_and_address():
    assert read("b.html", BOOKMARKS.encode("utf-16")) == [
        "Rye & spelt\nOpen on Sundays\nTags: bread, rye\nhttps://example.org/?a=1&b=2",
        "not-a-page",
        "Last\nhttps://example.com/",
    ]


def test_entities_that_a_file_defines_are_not_expanded():
    entities = '<!DOCTYPE x [<!ENTITY a "boom"><!ENTITY b "&a;&a;">]>\n<DT><A HREF="https://example.org">&b;</A>'
    assert read("b.html", entities) == ["&b;\nhttps://example.org"]


def test_a_vault_leaves_out_attachments_hidden_folders_and_private_notes(settings):
    settings.LUCID_MAX_IMPORTED_NOTE_BYTES = 100
    files = {
        "Vault/car.md": "BMW parts are cheap at the yard.",
        "Vault/.obsidian/plugin.md": "x",
        "__MACOSX/Vault/car.md": "x",
        "Vault/photo.png": b"\x89PNG",
        "Vault/inner.zip": zipped({"a.md": "x"}),
        "Vault/diary.md": "---\r\nbroken: [\r\nShare: 'False'\r\n---\r\nDear diary".encode("utf-16"),
        "Vault/long.txt": "x" * 101,
        "a/" * 40 + "deep.md": "x",
    }
    skips = ["hidden", "hidden", "attachment", "attachment", "private", "too-large", "unreadable"]
    assert read("v.zip", zipped(files)) == [files["Vault/car.md"], *skips]
    assert read("v.zip", zipped({"a.md": "x"}, zipfile.ZIP_BZIP2)) == ["unreadable"]


def test_a_zip_that_understates_its_size_is_not_unpacked_past_it():
    content = zipped({"a.md": "x" * 0x54321}).replace((0x54321).to_bytes(4, "little"), (10).to_bytes(4, "little"))
    assert read("v.zip", content) == ["unreadable"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("v.zip", zipped({"a.md": "x" * 3000, "b.md": "x" * 3000}), "limit of 5,000 bytes"),
        ("v.zip", zipped({f"{n}.png": "" for n in range(11)}), "11 entries; the limit is 10"),
        ("v.zip", zipped({"a.md": "x"})[:-30], "cut short"),
        ("a.csv", zipped({"sheet.xml": "x"}), "not a text file"),
        ("a.csv", "id,text\n" + ('a","' + "b" * 1000 + "\n") * 1000, "never closed"),
        ("a.html", "<p>A page</p>", "not a bookmark export"),
        ("a.docx", "x", "cannot import .docx"),
    ],
    ids=range(7),
)
def test_a_file_at_fault_is_refused_with_the_cause(settings, name, content, cause):
    settings.LUCID_MAX_UNPACKED_BYTES, settings.LUCID_MAX_IMPORT_ENTRIES = 5000, 10
    with pytest.raises(Unreadable, match=cause):
        read(name, content)


def test_an_obsidian_note_becomes_readable_text():
    note = """---
tags: [bread, home]
created: 2026-01-02
from: "[[Places/The mill]]"
---
Feed the **starter** as in [[Recipes/Rye#Steps|the rye recipe]] or [[Spelt]]. %%not for others%% ![[loaf.png]]

> [!tip] Keep it ==warm==. ^a1b2

- [x] Buy [flour](https://example.org/flour)
- Run `echo [[ %% ]]`

```sh
bake --at 230
```

```dataview
LIST FROM #bread
```

| Flour | Hours |
|---|---|
| Rye | 12 |
"""
    assert readable_text(note, title="Sourdough").splitlines() == [
        "Sourdough",
        "Feed the starter as in the rye recipe or Spelt.",
        "",
        "Keep it warm.",
        "",
        "Buy flour (https://example.org/flour)",
        "Run echo [[ %% ]]",
        "",
        "bake --at 230",
        "",
        "Flour, Hours",
        "Rye, 12",
        "Tags: bread, home",
        "From: The mill",
    ]
