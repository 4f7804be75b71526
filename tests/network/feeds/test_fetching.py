from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.http import http_date

from network import queue
from network.feeds import tasks
from network.feeds.entries import ENCODED_AT_ONCE, unencoded_entries
from network.feeds.models import Entry, Feed
from network.feeds.projections import describe_feed
from network.feeds.subscriptions import subscribe
from tests.sites import fetch, item, rss

NEWS = rss(item("Ferry times"))
LONG = "The council has agreed to keep the pool open until ten on weekdays, from the start of next month."


@pytest.fixture
def subscription(owner, site, clock):
    return subscribe(user=owner, url=site.put("/feed", NEWS))[0]


def next_fetch(clock):
    """Returns how many minutes away the one after it is."""
    clock.move_to(Feed.objects.latest("due_at").due_at + timedelta(seconds=1))
    fetch()
    return round((Feed.objects.latest("due_at").due_at - timezone.now()).total_seconds() / 60)


def shown(subscription):
    view = describe_feed(subscription=subscription)
    return view.state, view.problem


def titles():
    return sorted(Entry.objects.values_list("title", flat=True))


def test_one_conditional_fetch_serves_every_subscriber(owner, peer, site, clock):
    asked, validators = [], {"ETag": '"1"', "Last-Modified": "Tue, 03 Mar 2026 08:30:00 GMT"}

    def answer(request):
        asked.append([request.headers["If-None-Match"], request.headers["If-Modified-Since"]])
        return (304, {}, "") if asked[-1][0] else (200, validators, NEWS)

    for user in (owner, peer):
        subscribe(user=user, url=site.put("/feed", answer))
    asked.clear()
    fetch()
    assert asked == []
    for _ in range(2):
        assert 27 <= next_fetch(clock) <= 30
    assert asked == [list(validators.values())] * 2
    assert Entry.objects.get().left_at is None


def test_back_off_is_capped_shows_from_the_third_failure_and_never_ends(subscription, site, clock):
    site.put("/feed", (500, {}, ""))
    assert [next_fetch(clock), next_fetch(clock), shown(subscription)] == [5, 10, ("working", "")]
    assert [next_fetch(clock) for _ in range(7)] == [20, 40, 80, 160, 320, 360, 360]
    assert shown(subscription) == ("broken", "The site answered with an error (HTTP 500).")

    site.put("/feed", NEWS)
    next_fetch(clock)
    assert shown(subscription) == ("working", "")


def test_retry_after_is_obeyed_up_to_a_day(subscription, site, clock):
    def wait(value):
        site.put("/feed", lambda _: (429, {"Retry-After": value()}, ""))
        return next_fetch(clock)

    in_three_hours = wait(lambda: http_date(timezone.now().timestamp() + 3 * 3600))
    assert [in_three_hours, wait(lambda: "7200"), wait(lambda: "9" * 400), wait(lambda: "soon")] == [180, 120, 1440, 40]


def test_being_offline_after_a_sleep_is_not_a_failure(owner, site, names, clock):
    names["news.example"] = ["127.0.0.1"]
    subscribe(user=owner, url=site.put("/feed", NEWS).replace("127.0.0.1", "news.example"))
    names.clear()
    for _ in range(4):
        clock.shift(timedelta(hours=9))
        fetch()
    assert Feed.objects.get().failures == 0
    next_fetch(clock)
    assert Feed.objects.values_list("failures", "problem").get() == (1, "The site could not be reached.")


@pytest.mark.parametrize(("status", "home"), [(301, "/new"), (308, "/new"), (302, "/feed")])
def test_only_a_permanent_redirect_moves_a_feed(subscription, site, clock, status, home):
    site.put("/feed", (status, {"Location": site.put("/new", rss(item("Ferry times"), item("Pool")))}, ""))
    next_fetch(clock)
    assert (Feed.objects.get().url, titles()) == (site.url + home, ["Ferry times", "Pool"])


def test_a_feed_that_moves_to_a_known_address_joins_it(subscription, peer, site, clock):
    theirs, _ = subscribe(user=peer, url=site.put("/new", NEWS))
    site.put("/feed", (301, {"Location": "/new"}, ""))
    next_fetch(clock)
    assert set(Feed.objects.get().subscriptions.all()) == {subscription, theirs}
    assert (shown(subscription), titles()) == (("working", ""), ["Ferry times"])


def test_a_portal_page_does_not_take_a_feed_over(subscription, site, clock):
    site.put("/portal", f'<html><link rel="alternate" type="application/rss+xml" href="{site.put("/ads", rss())}">')
    site.put("/feed", (301, {"Location": "/portal"}, ""))
    next_fetch(clock)
    assert (Feed.objects.get().url, shown(subscription)[0]) == (f"{site.url}/feed", "broken")


def test_a_changed_title_id_or_link_is_the_same_entry(subscription, site, clock):
    versions = [
        item("Pool hours", link="https://news.example/pool", id="1"),
        item("Pool stays open", link="https://news.example/pool", id="1"),
        item("Pool stays open late", LONG, link="http://www.news.example/pool/?utm_source=rss#feed", id="2"),
        item("Late swimming", LONG, link="https://news.example/2026/swim", id="3"),
    ]
    for version in versions:
        site.put("/feed", rss(version, version))
        next_fetch(clock)
    assert titles() == ["Ferry times", "Late swimming"]


def test_episodes_that_share_a_link_and_a_blurb_stay_apart(subscription, site, clock):
    episodes = [item(f"Episode {n}", LONG, link="https://news.example/show", id=str(n)) for n in range(4)]
    for count in (3, 4):
        site.put("/feed", rss(*episodes[:count]))
        next_fetch(clock)
    assert titles() == ["Episode 0", "Episode 1", "Episode 2", "Episode 3", "Ferry times"]


def test_old_entries_are_pruned_unless_the_feed_still_lists_them(owner, site, clock):
    subscribe(user=owner, url=site.put("/feed", rss(item("Ferry times"), item("Pool"))))
    site.put("/feed", NEWS)
    next_fetch(clock)
    for days, left in ((89, ["Ferry times", "Pool"]), (1, ["Ferry times"])):
        clock.shift(timedelta(days=days))
        tasks.prune()
        assert titles() == left


def test_encoding_goes_in_short_pieces_with_one_task_waiting(owner, site, django_capture_on_commit_callbacks):
    subscribe(user=owner, url=site.put("/feed", rss(*(item(f"Note {n}") for n in range(ENCODED_AT_ONCE + 1)))))
    with django_capture_on_commit_callbacks(execute=True):
        tasks.encode()
        tasks.sweep()
    assert (unencoded_entries().count(), queue.waiting_tasks(queue.BULK)) == (1, 1)
