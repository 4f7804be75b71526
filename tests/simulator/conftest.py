import json

import pytest

NEEDS = [
    {"id": "n1", "text": "Where can I buy rye flour in bulk? Ring me on 07700 900123.", "secrets": ["07700 900123"]},
    {"id": "n2", "text": "Who can tune a harpsichord?"},
]
ITEMS = [
    {"id": "i1", "text": "The mill café on Weir Lane sells rye flour in bulk, in 16 kg sacks."},
    {"id": "i2", "text": "The lift in the east stairwell is out of order."},
]


@pytest.fixture
def world_folder(tmp_path):
    for name, rows in (("needs", NEEDS), ("items", ITEMS)):
        lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in rows]
        (tmp_path / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")
    (tmp_path / "qrels.tsv").write_text("n1\ti1\t1\nn1\ti2\t0\n")
    return tmp_path
