"""An interest's progress, history and follow-through, as the API shows them."""

from agents.controls import pause_agent, resume_agent
from discovery.interests import check_interest, edit_interest
from discovery.notes import give_guidance
from network.outbox import approve_message, decline_message
from tests.cast import INTEREST, NOTE, OTHER_NOTES, Dismissive, Eager, api, ask, settle, tell


def shown(interest):
    return api(interest.user).get(f"/api/v1/interests/{interest.pk}/").json()


def test_progress_follows_the_stored_facts(owner, peer):
    def then(action):
        action()
        return shown(interest)["progress"]

    interest = ask(owner, sharing="ask")
    assert shown(interest)["progress"] == "preparing"
    assert then(lambda: settle(Eager)) == "awaiting-approval"
    assert shown(interest)["request"] is None
    assert then(lambda: decline_message(message=owner.messages.get())) == "not-shared"
    check_interest(interest=interest)
    settle(Eager)
    assert then(lambda: approve_message(message=owner.messages.get(state="held"))) == "waiting-for-network"
    assert shown(interest)["request"]["text"] == INTEREST
    pause_agent(user=owner)
    tell(peer)
    assert then(lambda: settle(Eager)) == "messages-pending-review"
    resume_agent(user=owner)
    assert then(lambda: settle(Dismissive)) == "reviewed-without-finding"
    tell(peer, OTHER_NOTES[0])
    assert then(lambda: settle(Eager)) == "finding-reported"
    edit_interest(interest=interest, sharing="never")
    assert then(lambda: settle(Eager)) == "not-shared"


def test_history_holds_five_earlier_cycles_with_the_guidance_that_each_carried(owner):
    interest = ask(owner)
    settle(Eager)
    for number in range(1, 8):
        give_guidance(interest=interest, text=f"Guidance {number}.")
        check_interest(interest=interest)
        settle(Eager)
    carried = [[remark["text"] for remark in cycle["guidance"]] for cycle in shown(interest)["history"]]
    assert carried == [[f"Guidance {number}."] for number in (6, 5, 4, 3, 2)]


def test_follow_through_fills_in_as_things_happen(owner, peer):
    def followed():
        follow = shown(interest)["follow_through"]
        return [follow["note"], *(follow[part] and follow[part]["text"] for part in ("request", "finding"))]

    interest = ask(owner)
    settle(Eager)
    assert (shown(interest)["follow_through"], shown(interest)["note"]) == (None, None)
    give_guidance(interest=interest, text="Nearby only.")
    assert followed() == [None, None, None]
    settle(Eager)
    assert followed() == ["Nearby only.", None, None]
    check_interest(interest=interest)
    tell(peer)
    settle(Eager)
    assert followed() == ["Nearby only.", INTEREST, NOTE]
    assert shown(interest)["text"] == INTEREST


def test_a_wording_of_ones_own_leaves_as_written(owner):
    brain = Eager()
    ask(owner, wording="Does Maria Schmidt still mend sewing machines?")
    settle(lambda: brain)
    assert (owner.requests.get().text, brain.seen) == ("Does Maria Schmidt still mend sewing machines?", [])
