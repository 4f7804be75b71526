import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import example, given, settings
from hypothesis import strategies as st

from discovery.artifacts.briefs import write_brief
from discovery.artifacts.changes import write_file
from discovery.artifacts.files import read_artifact
from discovery.artifacts.living import keep_living_brief, living_brief, refresh_living_briefs
from discovery.artifacts.markdown import literal, render
from discovery.artifacts.models import Version
from discovery.findings import mark_finding
from discovery.interests import delete_interest
from lucid.accounts import retire_user
from network.mailboxes import acting_as
from network.refusals import Conflict
from tests.cast import INTEREST, NOTE, OTHER_NOTES, Eager, ask, settle, tell


@pytest.fixture
def interest(owner, peer):
    tell(peer)
    asked = ask(owner)
    settle(Eager)
    return asked


def brief(user, days=7, **options):
    with acting_as(user):
        return write_brief(user=user, since=timezone.now() - timedelta(days=days), **options)


def text(artifact):
    artifact.refresh_from_db()
    return read_artifact(artifact=artifact).decode()


def every_version():
    return " ".join(f"{bytes(one.content).decode()} {one.pieces} {one.artifact.path}" for one in Version.objects.all())


def test_a_brief_says_what_was_asked_and_found_and_from_whom(owner, interest):
    written, today = brief(owner), timezone.now()
    day = f"{today.day} {today:%B %Y}"

    assert written.path == f"briefs/{today.date()}.md"
    assert text(written).partition("\n## ")[2] == (
        f"{INTEREST}\n\n### Asked\n\n- {day}: {owner.requests.get().text}\n\n"
        f"### Found\n\n> {NOTE}\n\nFrom Pavel, {day}.\n"
    )
    assert brief(owner).latest == 1
    assert brief(owner, days=0) is None
    with pytest.raises(Conflict):
        write_file(user=owner, path=written.path, content=b"Mine.")


def test_a_living_brief_follows_its_interest_and_costs_one_query_at_rest(
    owner, outsider, interest, django_assert_num_queries
):
    keep_living_brief(interest=interest, keep=True)
    file = living_brief(interest_id=interest.pk).artifact
    with django_assert_num_queries(1):
        refresh_living_briefs()

    tell(outsider, OTHER_NOTES[0])
    settle(Eager)
    refresh_living_briefs()
    assert OTHER_NOTES[0] in text(file)

    mark_finding(finding=owner.findings.get(text=NOTE), state="dismissed")
    refresh_living_briefs(), refresh_living_briefs()
    assert (NOTE in text(file), file.latest) == (False, 3)

    keep_living_brief(interest=interest, keep=False), keep_living_brief(interest=interest, keep=True)
    assert owner.artifacts.get().latest == 3


def test_a_living_brief_that_no_longer_fits_says_so(owner, interest, settings):
    keep_living_brief(interest=interest, keep=True)
    settings.LUCID_ARTIFACT_VERSIONS_PER_USER = 1
    mark_finding(finding=owner.findings.get(), state="dismissed")
    refresh_living_briefs()
    assert living_brief(interest_id=interest.pk).full


def test_r22_a_retired_peer_is_a_former_user_in_every_version(owner, peer, interest):
    written = brief(owner)
    brief(owner, days=30)
    assert (Version.objects.count(), "Pavel" in every_version()) == (2, True)

    retire_user(user=peer)

    assert "Pavel" not in every_version()
    assert f"> {NOTE}\n\nFrom A former user" in text(written)


def test_r22_a_deleted_interest_leaves_every_brief_and_the_others_stay(owner, interest):
    ask(owner, "Who tunes harpsichords?")
    settle(Eager)
    owner.findings.exclude(interest=interest).update(state="dismissed")
    shared = brief(owner)
    brief(owner, interest=interest), keep_living_brief(interest=interest, keep=True)
    assert "sewing" in text(shared)

    delete_interest(interest=interest)

    assert "sewing" not in every_version()
    assert "harpsichords" in text(shared)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(alphabet="\\`*_[]()<>&|~#!-+=.:;1a \n\t", min_size=1).filter(str.strip))
@example("[a](https://example.org) <https://example.org> &amp; ![b](https://example.org/b.png)")
@example("1. a")
def test_a_peers_words_stay_words(words):
    for mark, tags in (("", ["p"]), ("> ", ["blockquote", "p"]), ("## ", ["h3"])):
        page = render(mark + literal(words))
        assert re.findall(r"<(\w+)", page) == tags
        assert html.unescape(re.sub(r"<.*?>", "", page)).split() == words.split()


def test_markdown_has_no_html_no_pictures_and_only_web_links():
    page = render(
        "<script>a()</script>\n\n![p](https://example.org/p.png) [j](javascript:a()) [d](data:text/html,a) "
        "[r](/settings/) [s](//example.org) <mailto:a@example.org> **b**\n\n|h|\n|-:|\n|c|"
    )
    assert set(re.findall(r"<(\w+)", page)) == {"p", "a", "strong", "table", "thead", "tbody", "tr", "th", "td"}
    assert re.findall(r'(\w+)="([^"]*)"', page) == [
        ("href", "https://example.org/p.png"),
        ("rel", "noopener noreferrer nofollow"),
    ]
