from datetime import timedelta

import pytest

from discovery.interests import delete_interest, edit_interest, pause_interest, reopen_interest
from discovery.knowhow.pieces import delete_knowhow, edit_knowhow, write_knowhow
from discovery.notes import give_guidance
from discovery.reading import tasks
from discovery.reading.models import Clipping, Watch
from discovery.reading.watches import claim_due_watches, match_watch
from lucid.audit import audit
from network.feeds.entries import encode_entries
from network.feeds.opml import Listed, write_opml
from network.feeds.subscriptions import subscribe, subscribe_to_list
from network.models import Contribution, Event
from tests.cast import INTEREST, NOTE, OTHER_NOTES, UNRELATED, Dismissive, Eager, ask, settle
from tests.plants import tables
from tests.sites import item, match_feeds, read_feeds, rss

REPAIRS = item("Mending for nothing", NOTE, link="https://news.example/mending")
FERRY = item("Winter timetable", UNRELATED)


def shops(numbers):
    return [item(f"Shop {n} repairs broken sewing machines") for n in numbers]


def later(clock, brain=Eager, **time):
    clock.shift(timedelta(**time))
    read_feeds(brain)


@pytest.mark.parametrize("sharing", ["auto", "never"])
def test_one_user_alone_gets_the_right_article_at_once_and_once(owner, site, clock, sharing):
    subscribe(user=owner, url=site.put("/a", rss(FERRY, REPAIRS)))
    interest = ask(owner, sharing=sharing)
    read_feeds(listen=False)

    finding = interest.findings.get()
    assert finding.text == f"Mending for nothing\n{NOTE}"
    assert finding.citations.get().contribution.event.payload == {
        "feed": "Town News",
        "title": "Mending for nothing",
        "link": "https://news.example/mending",
        "published": "2026-03-03T08:30:00+00:00",
    }

    copy = item("Sewing machines repaired", "Free, on Saturdays.", link="http://news.example/mending?ref=b", id="b")
    subscribe(user=owner, url=site.put("/b", rss(copy)))
    site.put("/a", rss(item("Repair your sewing machine", NOTE, link="https://news.example/other", id="new")))
    later(clock, hours=25)
    assert list(owner.findings.all()) == [finding]
    assert audit() == {}


def test_only_ones_own_feeds_and_open_interests_are_matched(owner, peer, site):
    subscribe(user=peer, url=site.put("/a", rss(REPAIRS)))
    subscribe(user=owner, url=site.put("/b", rss(FERRY)))
    ask(owner)
    pause_interest(interest=(paused := ask(peer)))
    read_feeds(Eager)
    assert not Contribution.objects.exists()

    reopen_interest(interest=paused)
    read_feeds(Eager)
    assert (owner.findings.count(), peer.findings.count()) == (0, 1)


def test_the_best_three_come_first_and_the_rest_from_the_next_day(owner, site, clock):
    subscribe(user=owner, url=site.put("/a", rss(*(item(f"Shop {n}", note) for n, note in enumerate(OTHER_NOTES)))))
    subscribe(user=owner, url=site.put("/b", rss(*shops(range(8)))))
    interest = ask(owner)
    match_feeds()
    settle(Eager, listen=False)
    near = Watch.objects.get().vector
    entries = owner.subscriptions.values_list("feed__entries__text", "feed__entries__vector")
    best = [text for text, _ in sorted(entries, key=lambda entry: -float(entry[1] @ near))]
    assert {finding.text for finding in interest.findings.all()} == set(best[:3])

    later(clock, hours=23)
    assert interest.findings.count() == 3
    later(clock, hours=2)
    assert {finding.text for finding in interest.findings.all()} == set(best[:8])


def test_the_first_choice_waits_for_all_that_was_just_subscribed_to(owner, site):
    subscribe(user=owner, url=site.put("/a", rss(*shops(range(12)))))
    interest = ask(owner)
    encode_entries()
    claim_due_watches()
    match_watch(interest_id=interest.pk)
    assert not Clipping.objects.exists()


def test_later_entries_wait_for_listening_and_only_findings_count(owner, site, clock):
    subscribe(user=owner, url=site.put("/a", rss()))
    interest = ask(owner)
    read_feeds(Eager)
    site.put("/a", rss(*shops(range(12))))
    clock.shift(timedelta(hours=1))
    read_feeds(Eager, listen=False)
    assert (Clipping.objects.count(), interest.findings.count()) == (5, 0)

    settle(Dismissive)
    for _ in range(2):
        later(clock, minutes=20)
    assert (Clipping.objects.count(), interest.findings.count()) == (10, 5)


def test_guidance_brings_back_what_was_turned_down_within_the_cap(owner, site, clock):
    subscribe(user=owner, url=site.put("/a", rss(*shops(range(9)))))
    interest = ask(owner)
    for _ in range(5):
        later(clock, Dismissive, minutes=1)
    assert (Clipping.objects.count(), interest.findings.count()) == (9, 0)

    give_guidance(interest=interest, text="Shops are fine too.")
    settle(Eager)
    later(clock, hours=7)
    assert interest.findings.count() == 3


@pytest.mark.parametrize("change", [delete_knowhow, lambda knowhow: edit_knowhow(knowhow=knowhow, body="Shops too.")])
def test_changed_knowhow_brings_back_what_was_turned_down_at_once(owner, site, clock, change):
    piece, _ = write_knowhow(user=owner, name="Shops", body="No shops.")
    subscribe(user=owner, url=site.put("/a", rss(*shops([1]))))
    interest = ask(owner)
    for _ in range(2):
        later(clock, Dismissive, minutes=1)
    assert (Clipping.objects.count(), interest.findings.count()) == (1, 0)

    change(knowhow=piece)
    read_feeds(Eager)
    assert interest.findings.count() == 1


def test_an_edited_interest_is_matched_afresh_and_a_deleted_one_leaves_no_words(owner, site):
    subscribe(user=owner, url=site.put("/a", rss(FERRY, REPAIRS)))
    interest = ask(owner, "When does the ferry to the islands leave in winter?", sharing="never")
    read_feeds(Eager)
    edit_interest(interest=interest, text=INTEREST)
    read_feeds(Eager)
    assert interest.findings.count() == 2

    delete_interest(interest=interest)
    assert [name for name, rows in tables().items() if "sewing" in str(rows) or "Mending" in str(rows)] == [
        "feeds_entry"
    ]
    tasks.prune()
    assert not Event.objects.filter(author=None).exists()


def test_pruning_keeps_what_a_finding_cites(owner, site, clock):
    subscribe(user=owner, url=site.put("/a", rss(REPAIRS)))
    interest = ask(owner)
    read_feeds(Eager)
    site.put("/a", rss(*shops([1])))
    later(clock, Dismissive, hours=1)
    for days, kept in ((89, 2), (2, 1)):
        clock.shift(timedelta(days=days))
        tasks.prune()
        assert Contribution.objects.count() == kept
    assert interest.findings.get().citations.get().contribution.event.payload["title"] == "Mending for nothing"


def run_week(owner, site, clock, *, feeds, rounds_a_day):
    """Every feed has something new each day. Returns when each finding came, and how often each feed was fetched."""
    interest, start = ask(owner), len(site.visits)

    def publish(day):
        for n in range(feeds):
            fresh = shops([day * 10 + n % 10])[0] if n % 3 == 0 else FERRY.replace("timetable</l", f"{day}</l")
            site.put(f"/{n}", rss(fresh, title=f"Feed {n}"))

    subscribe_to_list(user=owner, opml=write_opml(Listed(f"{site.url}/{n}") for n in range(feeds)))
    for step in range(7 * rounds_a_day):
        publish(step // rounds_a_day)
        read_feeds(Eager)
        clock.shift(timedelta(days=1 / rounds_a_day))
    found = list(interest.findings.order_by("created_at").values_list("created_at", flat=True))
    return found, (len(site.visits) - start) / feeds


def test_a_week_of_many_feeds_stays_within_the_caps(owner, site, clock):
    found, fetches = run_week(owner, site, clock, feeds=30, rounds_a_day=1)
    assert (len(found), fetches) == (3 + 6 * 5, 7)
    assert all(sixth - first >= timedelta(days=1) for first, sixth in zip(found[3:], found[8:], strict=False))
    assert audit() == {}
