from django.db import connection
from django.test.utils import CaptureQueriesContext

from discovery.appeals.answers import answer_showing
from discovery.appeals.models import Appeal, OptOut, Showing
from discovery.appeals.tasks import sweep
from discovery.interests import close_interest
from lucid.accounts import retire_user
from tests.cast import Eager, api, ask, settle
from tests.discovery.appeals.asking import REQUEST, appeal, shown
from tests.discovery.introductions.talk import browser, exported
from tests.plants.appeals import plant

JSON = "application/json"


def test_agreeing_answering_and_opting_out_through_the_api(owner, peer):
    address = f"/api/v1/interests/{ask(owner, REQUEST).pk}/appeal/"
    settle(Eager)
    assert api(owner).get(address).json() == {"allowed": False}
    assert api(peer).put(address, {"allowed": True}, JSON).status_code == 404
    assert api(owner).put(address, {"allowed": True}, JSON).json() == {"allowed": True}
    sweep()
    for willing, expected in ((False, []), (True, [REQUEST])):
        assert api(peer).put("/api/v1/appeals/willing/", {"willing": willing}, JSON).json() == {"willing": willing}
        listed = api(peer).get("/api/v1/appeals/").json()["results"]
        assert [one["text"] for one in listed] == expected
    answer = f"/api/v1/appeals/{listed[0]['id']}/answer/"
    sent = [(owner, "Mine?"), (peer, " "), (peer, "Upstairs."), (peer, "Upstairs."), (peer, "Downstairs.")]
    assert [api(user).post(answer, {"text": text}, JSON).status_code for user, text in sent] == [
        404,
        400,
        201,
        200,
        409,
    ]
    assert (peer.inputs.get().text, shown(peer)) == ("Upstairs.", [])


def test_the_helper_learns_nothing_of_the_asker(owner, peer, interest, showing):
    pages = [browser(peer).get(address).text for address in ("/", f"/can-you-help/{showing.pk}/")]
    pages.append(api(peer).get("/api/v1/appeals/").text)
    answer_showing(showing=showing, text="Upstairs.")
    pages.append(exported(peer)["can-you-help.json"])
    for page in pages:
        assert REQUEST in page
        assert not [secret for secret in ("Olive", owner.pk, interest.pk, showing.request_id) if str(secret) in page]


def test_the_asker_learns_nothing_of_who_was_shown(owner, peer, interest):
    def known():
        routes = [f"/api/v1/interests/{interest.pk}/{route}" for route in ("", "appeal/")]
        return [client.get(route).json() for route in routes], exported(owner)

    client = api(owner)
    before = known()
    sweep()
    assert (shown(peer), known()) == ([REQUEST], before)


def test_an_answer_to_a_request_that_has_just_ended_stays_in_its_form(peer, interest, showing):
    close_interest(interest=interest)
    response = browser(peer).post(f"/can-you-help/{showing.pk}/", {"text": "Upstairs, on the left.", "page": "/"})
    assert (response.status_code, "Upstairs, on the left." in response.text) == (409, True)
    assert REQUEST not in response.text


def test_pages_make_as_many_queries_with_more_requests(owner, peer, settings):
    settings.LUCID_APPEALS_PER_WEEK = 20

    def count(metres):
        for length in metres:
            appeal(owner, f"Who has a ladder of {length} metres?")
        sweep()
        for showing in Showing.objects.filter(state="shown")[: len(metres) // 2]:
            answer_showing(showing=showing, text="The caretaker has one.")
        settle(Eager)
        sweep()
        client = browser(peer)
        with CaptureQueriesContext(connection) as queries:
            assert all("ladder" in client.get(address).text for address in ("/", "/can-you-help/"))
        return len(queries)

    assert count(range(2, 4)) == count(range(4, 12))


def test_retiring_erases_the_users_choices_and_showings(owner, peer):
    plant(owner, peer, "xyzzy")
    assert "harpsichords" in exported(owner)["can-you-help.json"]
    retire_user(user=owner)
    assert (Appeal.objects.get().interest.user, Showing.objects.count(), OptOut.objects.count()) == (peer, 0, 0)
