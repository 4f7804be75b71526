import json
from datetime import UTC, datetime

import pytest
import time_machine

from discovery.artifacts.changes import delete_artifact
from discovery.artifacts.files import read_artifact
from discovery.interests import delete_interest
from network.users import update_profile
from tests.assistant import DREAM
from tests.cast import Eager, ask, settle, tell
from tests.plants import tables


def test_a_dream_is_two_files_under_the_users_date_stored_once(assistant, owner):
    update_profile(user=owner, time_zone="Pacific/Auckland")
    entry = assistant("absorb", type="file_read", content="x" * 16_000, source="tides.py")["entry_id"]
    prompt = assistant("pulse")["prompt"]
    with time_machine.travel(datetime(2031, 3, 4, 20, tzinfo=UTC)):
        stored = assistant.store(prompt=prompt, extension=".py")
    assert assistant.store(prompt=prompt) == stored

    folder = f"shadow/2031-03-05/{stored['dream_id']}"
    assert set(stored) == {"stored", "dream_id", "file_path", "keywords", "source_count"}
    assert (stored["file_path"], stored["keywords"][0]) == (f"{folder}/dream.py", "cache")
    files = {one.path: read_artifact(artifact=one).decode() for one in owner.artifacts.all()}
    metadata = json.loads(files.pop(f"{folder}/metadata.json"))
    assert files == {stored["file_path"]: DREAM["code"]}
    assert (metadata["summary"], metadata["keywords"]) == (DREAM["summary"], stored["keywords"])
    assert metadata["provenance"] == [{"source": "buffer", "type": "file_read", "id": entry, "from": "tides.py"}]


@pytest.mark.parametrize("extension", ["../../x", "py/../y", "a\\b", "..", "", "py\nsh", "py.", "p" * 17, "c:d"])
def test_an_extension_cannot_shape_the_path(assistant, owner, extension):
    assert assistant.refusal("store_dream", **DREAM | {"extension": extension}).startswith("extension: Give only")
    assert not owner.artifacts.exists()


def test_a_dream_that_does_not_fit_leaves_no_file_and_clears_nothing(assistant, owner, settings):
    settings.LUCID_ARTIFACT_VERSIONS_PER_USER = 1
    assistant.absorb("a", "b")
    assert "Delete some" in assistant.refusal("store_dream", **DREAM | {"prompt": assistant("pulse")["prompt"]})
    assert (owner.artifacts.count(), owner.absorbed.filter(archived=False).count()) == (0, 2)


def test_deleting_its_file_deletes_the_dream(assistant, owner):
    delete_artifact(artifact=owner.artifacts.get(path=assistant.store()["file_path"]))
    assert assistant("journal") == {"dreams": [], "total": 0}


def test_r22_a_dream_keeps_no_words_of_a_finding_that_it_drew_on(assistant, owner, peer):
    tell(peer)
    interest = ask(owner)
    settle(Eager)
    assistant.absorb("a", "b")
    prompt = assistant("pulse")["prompt"]
    assert "repair cafe" in prompt
    assistant.store(prompt=prompt)
    delete_interest(interest=interest)
    kept = [row for name, rows in tables().items() if name.startswith("dreams_") for row in rows]
    assert "repair cafe" not in str([kept, *(read_artifact(artifact=one) for one in owner.artifacts.all())])
