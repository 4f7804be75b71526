import json
import re
import sys
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote_plus
from uuid import uuid4

import pytest
from django.utils import timezone

from discovery.notifications.carriers import apps, webhook
from discovery.notifications.carriers.failures import NotSent
from discovery.notifications.news import Bulletin, Item
from network.addresses import PRIVATE
from network.refusals import Invalid

MARKUP = "<!channel> <@U123> @everyone <b>bold</b> [click](https://x.test) *a* R&D"
LINK = "https://lucid.test/findings/1/"
# Each with the attribute that says where a hosted service is, so that a test can put it on loopback.
ADDRESSES = {
    "Slack": ("https://hooks.slack.com/services/T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ", "webhook_url"),
    "Telegram": ("tgram://123456789:abcdefg_hijklmnop/100", "notify_url"),
    "Discord": (f"https://discord.com/api/webhooks/{'1' * 18}/{'t' * 64}", "notify_url"),
    "Pushover": (f"pover://{'u' * 30}@{'a' * 30}", "notify_url"),
    "Mattermost": ("mmost://chat.test:{port}/3ccdd113474722377935511fc85d3dd4", ""),
    "Ntfy": ("ntfy://me:word@chat.test:{port}/news", ""),
    "Gotify": ("gotify://chat.test:{port}/AbCdEfGhIjKlMnO", ""),
}


def bulletin(text=MARKUP, many=1):
    return Bulletin(uuid4(), [Item(uuid4(), "finding", timezone.now(), "For “x”", LINK, text)] * many)


@pytest.fixture
def address(receiver, names, monkeypatch):
    """A service's address, which leads by the name chat.test to the receiver."""
    names["chat.test"] = "127.0.0.1"

    def make(name):
        address, attribute = ADDRESSES[name]
        if attribute:
            plugin = getattr(import_module(f"apprise.plugins.{name.lower()}"), f"Notify{name}")
            monkeypatch.setattr(plugin, attribute, f"http://chat.test:{receiver.port}/")
        return address.format(port=receiver.port)

    return make


def test_every_service_is_tried_here():
    assert {service.name for service in apps.SERVICES} == set(ADDRESSES)


@pytest.mark.parametrize("name", ADDRESSES)
def test_each_service_is_reached_through_the_guard_alone(name, address, receiver, settings, caplog):
    assert apps.check_address(address(name)) == name
    apps.send(address=address(name), bulletin=bulletin("Kettles & <pots>, " * 100, many=40))
    (request,) = receiver.requests
    assert request.headers["Accept-Encoding"] == "gzip, deflate"
    assert all(part in unquote_plus(request.body.decode()) for part in ("Kettles", LINK, " more: "))

    receiver.status, receiver.location = 307, f"{receiver.url}/elsewhere"
    with pytest.raises(NotSent, match="redirect"):
        apps.send(address=address(name), bulletin=bulletin())
    settings.LUCID_ALLOW_PRIVATE_ADDRESSES = []
    with pytest.raises(NotSent, match=re.escape(PRIVATE)):
        apps.send(address=address(name), bulletin=bulletin())
    assert len(receiver.requests) == 2
    assert "chat.test" not in caplog.text

    source = Path(sys.modules[f"apprise.plugins.{name.lower()}"].__file__).read_text()
    assert not re.findall(
        r"(?m)^\s*(?:from requests|(?:import|from) (?:socket|smtplib|http|urllib3|urllib\.req))", source
    )


def test_words_are_not_mark_up_or_mentions(address, receiver):
    for name in ("Slack", "Telegram", "Discord", "Mattermost"):
        apps.send(address=address(name), bulletin=bulletin())
    slack, telegram, discord, mattermost = (json.loads(request.body) for request in receiver.requests)

    plain = MARKUP.replace("@", "@\u200b")
    entities = plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert (slack["mrkdwn"], slack["attachments"][0]["text"]) == (False, f"For “x”\n{entities}\n{LINK}")
    assert f"{entities}\n{LINK}" in telegram["text"].replace("\r\n", "\n")
    for text in (discord["content"], mattermost["text"]):
        line = text.splitlines()[-2]
        assert re.sub(r"\\(.)", r"\1", line) == plain
        assert not re.search(r"[<\[*]", re.sub(r"\\.", "", line))
    assert "allow_mentions" not in discord


@pytest.mark.parametrize(
    "address",
    [
        *("syslog://", "dbus://", "windows://", "mailto://me:word@mail.test", "json://chat.test", "file:///notes.txt"),
        *("https://chat.test/page", "ntfy", "ntfy://", "ntfy://[", "slack://", "gotify://chat.test"),
        "ntfys://chat.test/news?email=stranger@example.org",
        "ntfys://chat.test/news?attach=notes.txt",
        "ntfys://chat.test/news?verify=no",
        "ntfys://chat.test/news?+X-Email=stranger@example.org",
        "ntfys://chat.test/one/two",
        "ntfys://chat.test",
        "slack://xoxb-1234-1234-abc124",
        "tgram://123456789:abcdefg_hijklmnop/",
        "tgram://123456789:abcdefg_hijklmnop/100?template=notes.txt",
        "tgram://123456789:abcdefg_hijklmnop/100?%74emplate=notes.txt",
        f"{ADDRESSES['Slack'][0]}?blocks=yes;TEMPLATE=notes.txt",
        "ntfy://inside.test/news",
        "gotify://127.0.0.1/AbCdEfGhIjKlMnO",
    ],
)
def test_other_plugins_options_and_private_hosts_are_refused(address, names):
    names["inside.test"] = "127.0.0.1"
    with pytest.raises(Invalid):
        apps.check_address(address)


@pytest.mark.parametrize("address", ["ntfys://ntfy.sh/news", "ntfy://news", "https://ntfy.sh/news"])
def test_the_usual_spellings_of_a_public_topic(address):
    assert apps.check_address(address) == "Ntfy"


def test_a_webhook_is_checked_when_it_connects_and_follows_no_redirect(receiver, names, settings):
    names["hook.test"] = "127.0.0.1"
    given = {"address": f"http://hook.test:{receiver.port}/", "secret": webhook.new_secret(), "bulletin": bulletin()}
    receiver.status, receiver.location = 308, f"{receiver.url}/elsewhere"
    with pytest.raises(NotSent, match="redirect"):
        webhook.send(**given)
    settings.LUCID_ALLOW_PRIVATE_ADDRESSES = []
    with pytest.raises(NotSent, match=re.escape(PRIVATE)):
        webhook.send(**given)
    assert [request.path for request in receiver.requests] == ["/"]
