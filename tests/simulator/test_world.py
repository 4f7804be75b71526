import pytest
from django.core.management.base import CommandError

from simulator.world import load_world, read_world


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("newline", ["\r\n", "\r", " \n"])
def test_files_as_people_save_them_give_the_same_world(world_folder, encoding, newline):
    clean = read_world(world_folder)
    for path in list(world_folder.iterdir()):
        header = "query-id\tcorpus-id\tscore\n" if path.suffix == ".tsv" else ""
        text = header + path.read_text(encoding="utf-8") + "\n\n"
        path.write_bytes(text.replace("\n", newline).encode(encoding))
    assert read_world(world_folder) == clean
    assert clean.helpful == {("n1", "i1")}


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("needs.jsonl", b'{"id": "n3", "text": ', "one JSON object a line"),
        ("needs.jsonl", b'{"id": "n1", "text": "again"}', "used twice"),
        ("needs.jsonl", b'{"id": "n3", "text": " "}', '"text"'),
        ("needs.jsonl", b'{"text": "nameless"}', '"id"'),
        ("needs.jsonl", b'{"id": "n3", "text": "x", "secrets": "x"}', '"secrets"'),
        ("items.jsonl", b'{"id": "i3", "text": "caf\xe9"}', "UTF-8"),
        ("items.jsonl", b'{"id": "i3", "text": "x", "same_as": "i9"}', "'i9'"),
        ("items.jsonl", b"[1]", "not a JSON object"),
        ("qrels.tsv", b"n1,i1,1", "between tabs"),
        ("qrels.tsv", b"n9\ti1\t1", "'n9' is no id"),
        ("qrels.tsv", b"n2\ti9\t1", "'i9' is no id"),
        ("qrels.tsv", b"n2\ti1\tyes", "the grade is 'yes'"),
        ("qrels.tsv", b"n1\ti1\t0", "the other way"),
    ],
)
def test_a_bad_line_is_named_with_its_file_and_cause(world_folder, name, line, cause):
    path = world_folder / name
    path.write_bytes(path.read_bytes() + b"\n" + line)
    with pytest.raises(CommandError, match=f"{name}, line 4: .*{cause}"):
        read_world(world_folder)


def test_a_missing_file_or_world_is_named(world_folder):
    (world_folder / "qrels.tsv").unlink()
    with pytest.raises(CommandError, match=r"qrels\.tsv cannot be read"):
        load_world(str(world_folder))
    with pytest.raises(CommandError, match=r"neither a folder nor a bundled world \(everyday"):
        load_world("atlantis")


def test_a_bundled_world_is_found_by_name():
    world = load_world("everyday")
    assert (len(world.needs), len(world.items)) == (60, 305)
