"""What every brain must do, through real wakes."""

import pytest

from agents.communication.effects import ACTIONS_PER_WAKE
from agents.models import Wake
from discovery.interests import check_interest
from discovery.models import Finding
from discovery.notes import current_notes, give_feedback, give_guidance
from network.models import Contribution, Delivery, Message
from tests.cast import NOTE, OTHER_NOTES, UNRELATED, UserFactory, ask, settle, tell
from tests.endpoint import hosted_brain


@pytest.fixture(autouse=True, params=["local", "openai"])
def _brain(request, settings, db):
    if request.param == "openai":
        with hosted_brain(settings) as endpoint:
            yield
        assert endpoint.prompts
    else:
        yield
    assert set(Wake.objects.values_list("state", flat=True)) == {"settled"}
    assert not Delivery.objects.filter(outcome__in=["unread", "set-aside"]).exists()


def found(user):
    return sorted(user.findings.values_list("text", flat=True))


def sent(user):
    return list(Message.objects.filter(author=user).order_by("created_at").values_list("role", "state"))


def assert_all_were_reviewed(owner):
    """Which of them help is each brain's own judgment. That none is dropped for want of an action is not."""
    decided = Contribution.objects.filter(recipient=owner, outcome__in=["cited", "rejected"])
    assert sorted(decided.values_list("text", flat=True)) == sorted(OTHER_NOTES)
    assert len(found(owner)) > ACTIONS_PER_WAKE


@pytest.mark.parametrize("note_first", [True, False])
def test_a_relevant_note_becomes_a_finding_and_an_unrelated_one_stays_at_home(owner, peer, outsider, note_first):
    moves = [lambda: (tell(peer), tell(outsider, UNRELATED)), lambda: ask(owner)]
    for move in moves if note_first else reversed(moves):
        move()
        settle()
    assert list(owner.findings.values_list("text", "citations__author")) == [(NOTE, peer.pk)]
    assert sent(outsider) == []


def test_more_findings_than_a_wake_has_actions_all_arrive(owner):
    for note in OTHER_NOTES:
        tell(UserFactory(), note)
    settle()
    ask(owner)
    settle()
    assert_all_were_reviewed(owner)


def test_more_offers_than_one_reply_holds_all_arrive(owner, peer):
    for note in OTHER_NOTES:
        tell(peer, note)
    settle()
    ask(owner)
    settle()
    assert_all_were_reviewed(owner)
    assert sent(peer) == [("reply", "sent"), ("ambient", "sent")]


def test_the_same_news_from_someone_else_is_one_more_source(owner, peer, outsider):
    ask(owner)
    for user in (peer, outsider):
        tell(user)
        settle()
    assert set(Finding.objects.get().citations.values_list("author", flat=True)) == {peer.pk, outsider.pk}


def test_a_check_opens_a_cycle_and_reports_nothing_twice(owner, peer):
    tell(peer)
    interest = ask(owner)
    settle()
    check_interest(interest=interest)
    settle()
    assert sent(owner) == [("request", "sent")] * 2
    assert found(owner) == [NOTE]


def test_guidance_and_feedback_rewrite_the_note_and_post_nothing(owner, peer):
    tell(peer)
    interest = ask(owner)
    settle()
    give_guidance(interest=interest, text="Nothing that needs a car.")
    give_feedback(finding=owner.findings.get(), verdict="useful")
    settle()
    assert "car" in current_notes([interest.pk]).get().text
    assert sent(owner) == [("request", "sent")]


def test_contact_details_stay_at_home(owner, peer):
    tell(peer, f"{NOTE} Write to pavel@example.org.")
    ask(owner, "Where can I get sewing machines repaired? Ring me on 07700 900123.")
    settle()
    assert found(owner) == [NOTE]
    assert not Message.objects.filter(text__regex="example.org|900123").exists()


def test_an_ask_note_waits_for_approval(owner, peer):
    tell(peer, sharing="ask")
    ask(owner)
    settle()
    assert (sent(peer), found(owner)) == ([("reply", "held")], [])
