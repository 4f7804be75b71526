import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from discovery.appeals.choices import set_appeal, set_willing
from discovery.appeals.helpers import likely_helpers
from discovery.appeals.models import Showing
from discovery.appeals.showings import pass_showing
from discovery.appeals.tasks import sweep
from discovery.interests import check_interest, close_interest, delete_interest, edit_interest
from lucid.accounts import retire_user
from network.blocks import block_peer
from network.users import disable_user
from tests.cast import INTEREST, NOTE, UNRELATED, Dismissive, Eager, UserFactory, ask, settle, tell, together
from tests.discovery.appeals.asking import REQUEST, appeal, later, shown


def test_a_request_is_shown_only_if_the_asker_agrees_after_a_while_and_as_published(owner, peer, settings):
    settings.LUCID_APPEAL_AFTER_SECONDS = 3600
    ask(owner, "Who tunes harpsichords?")
    appeal(owner, f"{REQUEST} Write to olive@example.org.")
    sweep()
    assert shown(peer) == []
    with later(minutes=61):
        sweep()
    assert (shown(peer), shown(owner)) == ([REQUEST], [])


@pytest.mark.parametrize(("sharing", "expected"), [("auto", []), ("ask", [INTEREST])])
def test_an_answered_request_is_not_shown_and_a_held_reply_is_no_answer(owner, peer, outsider, sharing, expected):
    tell(peer, sharing=sharing)
    set_appeal(interest=ask(owner), allowed=True)
    settle(Eager)
    sweep()
    assert shown(outsider) == expected


def test_only_willing_active_unblocked_people_are_shown_it(owner, peer, interest):
    unwilling, disabled, blocker = UserFactory.create_batch(3)
    UserFactory(kind="synthetic")
    set_willing(user=unwilling, willing=False)
    disable_user(user=disabled)
    block_peer(user=blocker, peer=owner)
    sweep()
    assert [showing.user for showing in Showing.objects.all()] == [peer]


def test_offers_and_open_requests_make_people_likely_and_private_words_do_not(owner, settings):
    settings.LUCID_APPEAL_PEOPLE = 2
    knows, seeks, keeps_quiet, busy = UserFactory.create_batch(4)
    tell(knows, NOTE)
    ask(seeks, "Where do I find needles for an old sewing machine?")
    tell(keeps_quiet, INTEREST, sharing="never")
    tell(busy, UNRELATED)
    appeal(owner, INTEREST)
    sweep()
    assert {showing.user for showing in Showing.objects.all()} == {knows, seeks}


def test_someone_long_gone_is_not_a_fallback(owner, peer):
    with later(days=40):
        newcomer = UserFactory()
        appeal(owner)
        sweep()
    assert (shown(peer), shown(newcomer)) == ([], [REQUEST])


def test_choosing_people_takes_as_many_queries_in_a_larger_network(owner, interest):
    def count():
        request = owner.requests.get()
        with CaptureQueriesContext(connection) as queries:
            assert likely_helpers(request, wanted=3)
        return len(queries)

    few = count()
    UserFactory.create_batch(30)
    assert count() == few


def test_three_a_week_whatever_became_of_them(owner, peer):
    interests = [appeal(owner, f"Who has a ladder of {metres} metres?") for metres in range(2, 6)]
    sweep()
    assert len(shown(peer)) == 3
    delete_interest(interest=interests[0])
    pass_showing(showing=Showing.objects.get(request__interest_id=interests[1].pk))
    with later(days=6):
        sweep()
    assert len(shown(peer)) == 1
    with later(days=7, minutes=1):
        sweep()
    assert len(shown(peer)) == 2


@pytest.mark.django_db(transaction=True)
def test_two_sweeps_at_once_keep_both_limits(owner):
    people = UserFactory.create_batch(4)
    for metres in range(2, 8):
        appeal(owner, f"Who has a ladder of {metres} metres?")
    together(sweep, sweep)
    assert max(len(shown(person)) for person in people) == 3
    assert max(request.showings.count() for request in owner.requests.all()) == 3


@pytest.mark.parametrize(
    "end",
    [
        lambda interest: set_appeal(interest=interest, allowed=False),
        lambda interest: close_interest(interest=interest),
        lambda interest: edit_interest(interest=interest, text="Something else."),
        lambda interest: delete_interest(interest=interest),
        lambda interest: disable_user(user=interest.user),
        lambda interest: retire_user(user=interest.user),
    ],
)
def test_it_disappears_when_the_request_ends_or_the_asker_takes_it_back(peer, interest, showing, end):
    assert shown(peer) == [REQUEST]
    end(interest)
    assert shown(peer) == []


def test_a_check_costs_nobody_another_showing_and_not_me_holds(owner, peer, outsider, interest, showing):
    pass_showing(showing=showing)
    check_interest(interest=interest)
    settle(Dismissive)
    with later(minutes=1):
        sweep()
    assert (shown(peer), shown(outsider), Showing.objects.count()) == ([], [REQUEST], 2)


def test_blocking_someone_does_not_show_whether_the_request_is_theirs(owner, peer, showing):
    block_peer(user=peer, peer=owner)
    assert shown(peer) == [REQUEST]
