"""Through a real worker, Beat and broker."""

from tests.cast import INTEREST, NOTE, OTHER_NOTES
from tests.stack import eventually


def test_a_reply_arrives_at_once_and_beats_sweep_brings_the_ambient_one(new_stack):
    stack = new_stack(env={"LUCID_LISTEN_SECONDS": "6", "LUCID_SWEEP_SECONDS": "1"}).start()
    owner, peer = stack.register("Olive"), stack.register("Pavel")
    peer.post("/api/v1/inputs/", {"text": NOTE})
    owner.post("/api/v1/interests/", {"text": INTEREST})
    (finding,) = eventually(lambda: owner.list("/api/v1/findings/"))
    assert [(origin["user_id"], origin["text"]) for origin in finding["origins"]] == [(peer.id, NOTE)]

    # No task is sent for mail that is due so far ahead, so only the sweep can wake the owner for it.
    peer.post("/api/v1/inputs/", {"text": OTHER_NOTES[1]})
    eventually(lambda: len(owner.list("/api/v1/findings/")) == 2)
    assert [message["role"] for message in stack.client.list("/api/dev/messages/")] == ["ambient", "reply", "request"]
    assert stack.client.get("/api/dev/diagnostics/")["failed_wakes"] == 0
