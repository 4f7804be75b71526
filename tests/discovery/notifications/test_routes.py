import re
from datetime import timedelta

import feedparser
import pytest
from django.test import Client

from discovery.notifications.channels import add_channel
from discovery.notifications.discretion import is_discreet
from discovery.notifications.notices import notify
from lucid.accounts import retire_user
from network.refusals import TooFast
from tests.cast import INTEREST, UserFactory, api, ask
from tests.discovery.introductions.talk import browser, exported
from tests.discovery.notifications.telling import find, hook, sweep

CHANNELS = "/api/v1/notifications/channels/"
JSON = {"content_type": "application/json"}
MARKUP = "<script>x</script> ]]> &amp;\r\nBcc: stranger@example.org \x08\ufffe"
ENTRY = {"feed": "Town <news>", "title": "Repairs", "link": "https://town.test/a?b=1&c=<2>"}


def test_another_address_gets_nothing_until_its_user_confirms(clock, owner, outsider, interest, smtp):
    client = browser(owner)
    client.post("/notifications/add/email/", {"address": "Other@Example.org", "pace": "at-once"})
    link, channel = smtp.link_for("other@example.org"), owner.channels.get()
    find(interest, "Too early.")
    assert "Olive" not in smtp.messages[0].as_string()
    assert client.post(f"/notifications/{channel.pk}/test/").status_code == 409
    assert [visitor.post(link).status_code for visitor in (Client(), browser(outsider))] == [302, 404]
    assert (client.get(link).status_code, sweep()) == (200, 0)

    assert client.post(link).url == "/notifications/"
    find(interest, "In time.")
    sweep()

    body = smtp.messages[1].get_body(("plain",)).get_content()
    assert ("In time." in body, "Too early." in body, len(smtp.messages)) == (True, False, 2)
    client.post(f"/notifications/{channel.pk}/off/")
    client.post(f"/notifications/{channel.pk}/on/")
    assert client.post(link).status_code == 404
    clock.shift(timedelta(days=3))
    assert client.post(smtp.link_for("other@example.org")).status_code == 404


def test_confirmations_are_limited_for_each_user_and_each_inbox(clock, owner, smtp):
    for number in range(5):
        add_channel(user=owner, kind="email", address=f"n{number}@example.org")
    with pytest.raises(TooFast):
        add_channel(user=owner, kind="email", address="n5@example.org")
    for number in range(2):
        add_channel(user=UserFactory(), kind="email", address=f"n0+{number}@example.org")
    with pytest.raises(TooFast):
        add_channel(user=UserFactory(), kind="email", address="N.0@example.org")
    assert len(smtp.messages) == 7
    assert all(mail["List-Unsubscribe"] for mail in smtp.messages)


def test_the_first_visit_offers_a_digest_whose_mail_is_text_and_unsubscribes(clock, owner, smtp, settings):
    settings.LUCID_MAIL, owner.email = False, "olive@example.org"
    owner.save()
    client = browser(owner)
    assert "/notifications/add/email/" not in client.get("/welcome/tell/").text + client.get("/notifications/").text
    settings.LUCID_MAIL = True
    assert "Send me the daily digest at olive@example.org" in client.get("/welcome/tell/").text
    client.post("/notifications/add/email/")
    find(ask(owner, f"Ünïcode {MARKUP}"), MARKUP, payload=ENTRY)
    assert sweep() == 0
    clock.shift(timedelta(days=1))
    sweep()

    (mail,) = smtp.messages
    plain, html = (mail.get_body((form,)).get_content() for form in ("plain", "html"))
    assert (mail["Subject"], mail["Bcc"]) == ("Lucid: 1 new finding", None)
    assert "<script>x</script> ]]> &amp; Bcc:" in plain
    assert "From your feed Town <news>: Repairs" in plain
    assert "https://town.test/a?b=1&c=%3C2%3E" in plain
    assert not re.search("<script|<news", html)
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link = re.fullmatch(r"\s*<(http\S+)>", dict(mail.raw_items())["List-Unsubscribe"])[1]
    assert link in plain

    stranger = Client(enforce_csrf_checks=True)
    assert stranger.post(link[:-2] + "/").status_code == 404
    assert "Unsubscribe</button>" in stranger.get(link).text
    assert owner.channels.get().state == "on"
    assert stranger.post(link, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert owner.channels.get().state == "off"


def test_a_refused_mail_is_a_failure_and_a_good_test_lets_the_news_follow(owner, interest, smtp):
    owner.email = "olive@example.org"
    owner.save()
    channel, _ = add_channel(user=owner, kind="email", pace="at-once")
    client, test = browser(owner), f"/notifications/{channel.pk}/test/"
    smtp.refused.add(owner.email)
    find(interest)
    sweep()
    assert "The mail server did not take the message." in client.get("/").text
    assert "The test was not sent." in client.post(test, {"page": "/notifications/"}).text

    smtp.refused.clear()
    client.post(test)
    sweep()
    assert [mail["Subject"] for mail in smtp.messages] == ["Lucid: a test", "Lucid: 1 new finding"]


def test_the_feed_is_well_formed_and_its_address_can_be_replaced_and_revoked(owner, interest):
    finding = find(interest, MARKUP, payload=ENTRY | {"link": "javascript:x"})
    first = re.search(r'id="secret" value="(\S+)"', browser(owner).post("/notifications/atom/new/").text)[1]

    feed = feedparser.parse(Client().get(first).content, sanitize_html=False)
    (entry,) = feed.entries
    assert (feed.bozo, entry.id, entry.title) == (False, finding.pk.urn, f"For “{INTEREST}”")
    assert entry.summary.startswith("<p>&lt;script&gt;x&lt;/script&gt; ]]&gt; &amp;amp; Bcc:")
    assert "javascript" not in entry.summary

    second = api(owner).post("/api/v1/notifications/atom/").json()["address"]
    assert [Client().get(address).status_code for address in (first, second)] == [404, 200]
    api(owner).delete("/api/v1/notifications/atom/")
    assert Client().get(second).status_code == 404
    third = api(owner).post("/api/v1/notifications/atom/").json()["address"]
    retire_user(user=owner)
    assert Client().get(third).status_code == 404


def test_addresses_and_secrets_are_never_shown_again(owner, receiver, smtp, caplog):
    client = api(owner)
    given = {
        "webhook": "https://quillwort.hooks.test/quillwort?key=quillwort",
        "apprise": "ntfys://ntfy.test/quillwort",
        "email": "quillwort@example.org",
    }
    added = [client.post(CHANNELS, {"kind": kind, "address": one}, **JSON).json() for kind, one in given.items()]
    failed = [client.post(f"{CHANNELS}{one['id']}/test/") for one in added]

    assert [one["label"] for one in added] == ["Webhook at …hooks.test", "Ntfy", "q…@example.org"]
    assert [response.status_code for response in failed] == [409] * 3
    shown = [client.get(CHANNELS), browser(owner).get("/notifications/"), *failed]
    everything = "".join([*(page.text for page in shown), *exported(owner).values(), caplog.text])
    assert "hooks.test" in everything
    assert "quillwort" not in everything
    assert added[0]["secret"] not in everything


def test_a_changed_secret_key_is_a_failure_that_says_so(owner, interest, receiver, settings):
    hook(owner, receiver)
    find(interest)
    settings.SECRET_KEY = "another" * 8
    sweep()
    assert "secret key has changed" in owner.channels.get().failure


def test_bad_channels_and_hours_are_refused(owner, receiver, settings):
    settings.LUCID_MAX_CHANNELS, client = 2, api(owner)
    tries = [
        ({"kind": "pigeon", "address": receiver.url}, 400),
        ({"kind": "email", "address": "olive@example.org"}, 400),
        ({"kind": "webhook", "address": "ftp://hooks.test"}, 400),
        ({"kind": "webhook", "address": receiver.url, "pace": "weekly"}, 400),
        ({"kind": "webhook", "address": receiver.url}, 201),
        ({"kind": "webhook", "address": receiver.url}, 409),
        ({"kind": "webhook", "address": f"{receiver.url}/2"}, 201),
        ({"kind": "webhook", "address": f"{receiver.url}/3"}, 409),
    ]
    assert [client.post(CHANNELS, body, **JSON).status_code for body, _ in tries] == [status for _, status in tries]
    settings.LUCID_ALLOW_PRIVATE_ADDRESSES = []
    assert "private network" in client.post(CHANNELS, tries[-1][0], **JSON).text

    route, good = "/api/v1/notifications/hours/", {"digest_at": "00:00", "quiet_from": "22:00", "quiet_until": "07:00"}
    for bad in ({"digest_at": "24:00"}, {"quiet_until": ""}, {"quiet_until": "22:00"}):
        assert client.put(route, good | bad, **JSON).status_code == 400
    client.put(route, good, **JSON)
    assert client.get(route).json() == good


def test_a_channel_is_changed_tested_and_removed_by_the_api(clock, owner, receiver):
    client, one = api(owner), f"{CHANNELS}{hook(owner, receiver).pk}/"
    assert [client.post(f"{one}test/").status_code for _ in range(11)] == [204] * 10 + [429]
    changed = client.patch(one, {"pace": "digest", "on": False}, **JSON).json()
    assert (changed["pace"], changed["state"], len(receiver.requests)) == ("digest", "off", 10)
    assert (client.delete(one).status_code, client.get(one).status_code) == (204, 404)


def test_discretion_is_chosen_when_asking_and_changed_later(owner):
    client = browser(owner)
    assert 'name="discreet"' in client.post("/ask/", {"text": INTEREST}).text
    page = client.post("/ask/save/", {"text": INTEREST, "sharing": "auto", "discreet": "on"}).url
    assert "This interest is discreet" in client.get(page).text
    client.post(f"{page}discretion/")
    assert not is_discreet(interest_id=owner.interests.get().pk)
    assert api(owner).put(f"/api/v1{page}discretion/", {"discreet": True}, **JSON).json() == {"discreet": True}


def test_a_notice_is_listed_and_dismissed(owner):
    notify(user=owner, text="x" * 3000, key="long")
    (notice,) = api(owner).get("/api/v1/notices/").json()["results"]
    assert len(notice["text"]) == 2000
    browser(owner).post(f"/notices/{notice['id']}/dismiss/")
    assert api(owner).get("/api/v1/notices/").json()["results"] == []
