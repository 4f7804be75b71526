import pytest

from agents.settlement import settle_wake
from discovery.appeals.answers import answer_showing, written_for_their_request
from discovery.appeals.projections import describe_showings
from discovery.appeals.tasks import sweep
from discovery.interests import close_interest
from network.blocks import block_peer
from network.inputs import delete_input
from network.models import Contribution
from network.outbox import approve_message
from network.users import update_profile
from tests.cast import Dismissive, Eager, match, settle, stage, tell, together, wake
from tests.discovery.appeals.asking import later

TERSE = "Try Dara in the print shop"


class Deaf(Eager):
    """It never sees how an offer answers a request."""

    def answer(self, material, tools):
        tools.finish_without_action(reason="irrelevant")


def answer(showing, text=TERSE, brain=Deaf):
    told, _ = answer_showing(showing=showing, text=text)
    settle(brain)
    sweep()
    settle(brain)
    return told


def status(showing):
    showing.refresh_from_db()
    return describe_showings([showing])[0]


def test_an_answer_is_an_input_that_passes_the_gate_and_reaches_the_request(owner, peer, showing):
    told = answer(showing)
    citation = owner.findings.get().citations.get()
    assert (told.text, told.origin, citation.author) == (TERSE, "appeal", peer)
    assert "print shop" in citation.text
    assert "Dara" not in citation.text
    assert (status(showing).state, status(showing).sent) == ("sent", citation.text)
    assert "Dara" in str(status(showing).removed)


@pytest.mark.parametrize("text", [TERSE, "Have you tried the second floor?"])
def test_the_local_brain_reports_a_terse_answer(owner, showing, text):
    answer(showing, text, brain=None)
    assert owner.findings.get().text == status(showing).sent


def test_an_answer_put_as_a_question_leaves_although_the_brain_makes_no_offer_of_it(owner, showing):
    class Blank(Deaf):
        def prepare(self, material):
            return ["" for _ in material.passages]

    answer(showing, "Have you tried the second floor? Call 020 7946 0123.", Blank)
    assert owner.findings.get().text == "Have you tried the second floor?"


def test_an_answer_of_nothing_but_private_details_says_so(owner, showing):
    answer(showing, "dara@example.org")
    assert (status(showing).state, Contribution.objects.count()) == ("not-sent", 0)


@pytest.mark.parametrize("sharing", ["ask", "never"])
def test_it_waits_for_approval_if_its_author_does_not_share_by_default(owner, peer, showing, sharing):
    update_profile(user=peer, sharing=sharing)
    answer(showing)
    assert (status(showing).state, owner.findings.count()) == ("held", 0)
    approve_message(message=peer.messages.get(), text=TERSE)
    settle(Deaf)
    assert owner.findings.get().text == TERSE


def test_after_an_earlier_reply_it_is_an_ambient_contribution(owner, peer, showing):
    tell(peer, "Conference posters should be printed at A0.")
    settle(Dismissive)
    told = answer(showing)
    assert list(peer.messages.order_by("created_at").values_list("role", flat=True)) == ["reply", "ambient"]
    assert written_for_their_request(Contribution.objects.all()) == {told.offers.get().contributions.get().pk}


def test_it_goes_once_when_a_running_wake_has_picked_it_too(owner, peer, showing):
    answer_showing(showing=showing, text="The copy shop laminates conference posters overnight.")
    wake(peer, Eager())
    match()
    staged = stage(peer)
    sweep()
    assert settle_wake(**staged)
    with later(minutes=1):
        sweep()
    assert (Contribution.objects.count(), status(showing).state, showing.forward_at) == (1, "sent", None)


@pytest.mark.django_db(transaction=True)
def test_two_sweeps_at_once_send_it_once(peer, showing):
    answer_showing(showing=showing, text=TERSE)
    settle(Deaf)
    together(sweep, sweep)
    assert peer.messages.count() == 1


def test_beyond_the_daily_limit_it_waits(owner, peer, showing, settings):
    settings.LUCID_CONTRIBUTIONS_PER_DAY = 1
    tell(peer, "Conference posters should be printed at A0.")
    settle(Dismissive)
    answer(showing)
    assert status(showing).state == "preparing"
    with later(days=1, minutes=1):
        sweep()
    assert status(showing).state == "sent"


@pytest.mark.parametrize(
    "change",
    [
        lambda interest, told: close_interest(interest=interest),
        lambda interest, told: delete_input(told=told),
        lambda interest, told: block_peer(user=interest.user, peer=told.user),
    ],
)
def test_it_does_not_leave_if_things_changed_meanwhile(peer, interest, showing, change):
    told, _ = answer_showing(showing=showing, text=TERSE)
    settle(Deaf)
    change(interest, told)
    sweep()
    assert (status(showing).state, peer.messages.count()) == ("not-sent", 0)
