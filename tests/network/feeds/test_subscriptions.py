from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from lucid.accounts import retire_user
from network.feeds import apart
from network.feeds.models import Entry, Feed
from network.feeds.opml import Listed, read_opml, write_opml
from network.feeds.projections import describe_feed
from network.feeds.subscriptions import subscribe, subscribe_to_list
from network.refusals import Invalid
from tests.cast import api, ask
from tests.plants import signed_in
from tests.sites import fetch, item, rss

NEWS = rss(item("Ferry times"))


def opml(*urls):
    return write_opml(Listed(url) for url in urls)


def test_the_api_subscribes_once_lists_and_removes(owner, site):
    client, body = api(owner), {"url": site.put("/feed", NEWS)}
    first, again = (client.post("/api/v1/feeds/", body, content_type="application/json") for _ in range(2))
    feed = first.json()
    assert (first.status_code, again.status_code) == (201, 200)
    assert (feed["url"], feed["title"], feed["state"], feed["entries"]) == (body["url"], "Town News", "working", 1)
    assert client.get("/api/v1/feeds/").json()["results"] == [feed]

    assert client.delete(f"/api/v1/feeds/{feed['id']}/").status_code == 204
    assert (Feed.objects.count(), Entry.objects.count()) == (0, 0)


def test_a_site_leads_to_the_feed_that_it_announces_or_keeps_in_a_usual_place(owner, site):
    site.put("/comments", rss(title="Comments"))
    site.put("/blog/all?a=1&b=2", NEWS)
    site.put("/index.xml", rss())
    links = "".join(
        f"<LINK href='{to}' rel=alternate type='application/rss+xml'>" for to in ("/comments", "all?a=1&amp;b=2")
    )
    for page, html, found in (("/blog/", links, "/blog/all?a=1&b=2"), ("/", "Hello", "/index.xml")):
        assert subscribe(user=owner, url=site.put(page, f"<html>{html}"))[0].feed.url == site.url + found


def test_a_bad_address_is_explained_and_nothing_is_kept(owner, site, settings):
    settings.LUCID_MAX_FEED = 1_000
    causes = {
        " ": "blank",
        "mailto:me@news.example": "starts with https",
        "nowhere.example/feed": "could not be reached",
        site.url + "/missing": "nothing at this address",
        site.put("/page", "<html>Hello"): "no RSS",
        site.put("/cut", NEWS[:-20]): "cut short",
        site.put("/big", rss(item("x" * 1_000))): "limit of 1,000 bytes",
        site.put("/loop", (302, {"Location": "/loop"}, "")): "keeps redirecting",
        site.put("/zip", (200, {"Content-Encoding": "gzip"}, NEWS)): "damaged",
    }
    for url, cause in causes.items():
        with pytest.raises(Invalid, match=cause):
            subscribe(user=owner, url=url)
    assert not Feed.objects.exists()


def test_a_private_address_is_refused_on_the_page_with_what_was_typed(owner, site, settings):
    settings.LUCID_ALLOW_PRIVATE_ADDRESSES, url = [], site.put("/feed", NEWS)
    response = signed_in(owner).post("/feeds/new/", {"url": url, "page": "/feeds/"})
    assert (response.status_code, site.visits) == (400, [])
    assert "private network" in response.text
    assert f'value="{url}"' in response.text


def test_a_list_reports_what_was_skipped_and_adds_nothing_twice(owner, site, settings):
    settings.LUCID_FEEDS_PER_USER = 2
    urls = [site.put("/a", NEWS), site.url + "/b"]
    client, data = signed_in(owner), opml(*urls, urls[0], "ftp://old.example/", site.url + "/c")

    def upload():
        return client.post("/feeds/import/", {"file": SimpleUploadedFile("a", data), "page": "/feeds/"}, follow=True)

    text = upload().text
    assert all(words in text for words in ("Added 2 feeds.", "ftp://old.example/", "limit is 2 feeds", "about to be"))
    assert "Added 0 feeds. You already had 2." in upload().text
    fetch()
    listed = api(owner).get("/api/v1/feeds/").json()["results"]
    assert [(feed["url"], feed["state"]) for feed in listed] == [(urls[1], "broken"), (urls[0], "working")]
    assert sorted(feed.url for feed in read_opml(client.get("/feeds/export/").content)) == urls


def test_a_broken_feed_shows_beside_the_silence_until_it_works(owner, site, clock):
    subscription, _ = subscribe(user=owner, url=site.put("/feed", rss(title="A &lt; B")))
    site.put("/feed", (410, {}, ""))
    clock.shift(timedelta(minutes=31))
    fetch()
    client, pages = signed_in(owner), [f"/interests/{ask(owner).pk}/", "/feeds/"]
    assert ["gone for good" in client.get(page).text for page in pages] == [True, True]

    site.put("/feed", NEWS)
    client.post(f"/feeds/{subscription.pk}/retry/")
    assert ["gone for good" in client.get(page).text for page in pages] == [False, False]


def test_a_second_subscriber_sees_nothing_of_the_first(owner, peer, site, clock):
    url = site.put("/feed", rss(item("Old"), item("Ferry times")))
    subscribe_to_list(user=peer, opml=write_opml([Listed(url, "Pavel's name for it")]))
    fetch()
    site.put("/feed", (404, {}, ""))
    clock.shift(timedelta(minutes=31))
    fetch()

    subscribe_to_list(user=owner, opml=opml(url))
    view = describe_feed(subscription=owner.subscriptions.get())
    assert (view.title, view.state, view.problem, view.entries, view.read_at) == ("127.0.0.1", "waiting", "", 0, None)
    site.put("/feed", NEWS)
    fetch()
    views = [describe_feed(subscription=user.subscriptions.get()) for user in (owner, peer)]
    assert [(view.title, view.entries) for view in views] == [("Town News", 1), ("Pavel's name for it", 2)]


def test_erasure_removes_the_feeds_that_nobody_else_has(owner, peer, site):
    shared = site.put("/shared", NEWS)
    for user, url in ((owner, shared), (peer, shared), (owner, site.put("/secret", NEWS))):
        subscribe(user=user, url=url)
    retire_user(user=owner)
    assert list(Feed.objects.values_list("url", "subscriptions__user")) == [(shared, peer.pk)]


def test_the_page_costs_the_same_for_few_feeds_and_many(owner, site):
    client, counts = signed_in(owner), []
    for size in (2, 20):
        subscribe_to_list(user=owner, opml=opml(*(f"{site.url}/{n}" for n in range(size))))
        with CaptureQueriesContext(connection) as queries:
            assert f"{size} feeds" in client.get("/feeds/").text
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_parser_that_crashes_is_a_refusal(owner, site, monkeypatch):
    monkeypatch.setattr(apart, "SMALL", 0)
    monkeypatch.setattr(apart, "PROCESSOR_SECONDS", "not a number")
    answer = api(owner).post("/api/v1/feeds/", {"url": site.put("/feed", NEWS)}, content_type="application/json")
    assert (answer.status_code, "could not read this feed" in answer.json()["detail"]) == (400, True)


def test_the_list_can_be_asked_for_as_opml(owner):
    assert api(owner).get("/api/v1/feeds/opml/", headers={"Accept": "text/x-opml"}).status_code == 200
