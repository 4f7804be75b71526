"""What holds for all of the workspace's pages."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import strip_tags

from discovery.findings import record_finding
from discovery.interests import check_interest
from discovery.notes import give_feedback
from lucid.pages.welcome import record_consent
from network.models import Contribution, Event, Message
from network.tokens import issue_token
from network.users import update_profile
from tests.cast import INTEREST, NOTE, OTHER_NOTES, Eager, ask, settle, tell

MARKUP = '<img src=x onerror="alert(1)">'
PLAIN = ["home", "ask", "tell", "outbox", "activity", "findings", "more", "settings", "tokens", "delete-account"]
FIRST_VISIT = ["welcome", "welcome-ask", "welcome-tell"]


def busy(owner, peer, extra=""):
    """The owner has asked, been answered, told, helped and been asked for approval. Returns every page's address."""
    record_consent(user=owner)
    interest, told = ask(owner, INTEREST + extra), tell(owner, OTHER_NOTES[0] + extra)
    tell(owner, OTHER_NOTES[1] + extra, sharing="ask")
    tell(peer, NOTE + extra)
    ask(peer, INTEREST + extra)
    settle(Eager)
    finding = owner.findings.get()
    give_feedback(finding=finding, text="More of these." + extra, verdict="useful")
    settle(Eager)
    check_interest(interest=interest)
    settle(Eager)
    issue_token(user=owner, name="Laptop" + extra)
    own = [("interest", interest), ("ask", interest), ("finding", finding), ("input", told)]
    return [*map(reverse, PLAIN + FIRST_VISIT), *(reverse(name, args=[thing.pk]) for name, thing in own)]


def add_findings(owner, peer, total):
    interest, first = owner.interests.get(), owner.findings.earliest("created_at")
    for number in range(owner.findings.count(), total):
        event = Event.objects.create(kind=Event.Kind.AMBIENT_CONTRIBUTED, author=peer, subject=interest.pk)
        source = Contribution.objects.create(
            event=event, author=peer, recipient=owner, interest_id=interest.pk, request=first.request, text=f"{number}"
        )
        record_finding(
            finding_id=source.pk, interest=interest, sources=[source], text=source.text, speaks_to="", vector=None
        )


def test_each_page_makes_as_many_queries_with_300_findings_as_with_3(client, owner, peer):
    addresses = [*busy(owner, peer), "/findings/?q=e", "/findings/?show=new"]
    client.force_login(owner)

    def queries(address):
        client.get(address)  # The first look at a finding marks it as read.
        with CaptureQueriesContext(connection) as captured:
            assert client.get(address).status_code == 200
        return len(captured)

    add_findings(owner, peer, 3)
    with_few = {address: queries(address) for address in addresses}
    add_findings(owner, peer, 300)

    assert owner.findings.count() == 300
    assert {address: queries(address) for address in addresses} == with_few


def test_text_stays_text_and_no_page_speaks_like_the_engine(client, owner, peer):
    for user in (owner, peer):
        update_profile(user=user, display_name=MARKUP)
    addresses = busy(owner, peer, extra=f" {MARKUP}")
    assert owner.messages.filter(state=Message.State.HELD).exists()
    client.force_login(owner)

    pages = {address: client.get(address).text for address in addresses}

    assert "&lt;img src=x" in pages["/"]
    assert [address for address, html in pages.items() if "<img src=x" in html] == []
    engine = re.compile(r"\b(?:wakes?|horizon|deliver(?:y|ies)|mailbox|ambient|cycle|brain|ingress)\b", re.IGNORECASE)
    assert [word for html in pages.values() for word in engine.findall(strip_tags(html))] == []


@pytest.mark.parametrize("query", ["page=0", "page=x", "page=99999999999999999999", "show=x", "q=%25_'\\"])
def test_an_odd_query_string_still_gives_the_list(client, owner, query):
    record_consent(user=owner)
    client.force_login(owner)

    assert [client.get(f"/{name}/?{query}").status_code for name in ("findings", "tell", "outbox")] == [200] * 3
