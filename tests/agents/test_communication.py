from uuid import uuid4

import pytest
from django.db import IntegrityError, connection, transaction

from agents.communication.findings import is_grounded
from agents.settlement import settle_wake
from discovery.interests import check_interest
from discovery.models import Citation, Finding
from discovery.notes import give_guidance
from discovery.projections.findings import describe_findings
from network.direct import entrust_words
from network.inputs import edit_input
from network.mailboxes import locked
from network.models import Contribution, Delivery, Event, Message, Request
from network.users import disable_user
from tests.cast import INTEREST, NOTE, OTHER_NOTES, Eager, UserFactory, ask, match, outcomes, settle, stage, tell, wake


def origins(user):
    findings = describe_findings(user.findings.order_by("created_at"))
    return [[(origin.display_name, origin.text) for origin in finding.origins] for finding in findings]


def trying(step, attempt):
    """A brain that first makes the attempt in that step, and then behaves. Returns it with the attempt's results."""
    results = []

    def decide(self, material, tools):
        results.extend(attempt(material, tools))
        getattr(Eager, step)(self, material, tools)

    return type("Trying", (Eager,), {step: decide}), results


@pytest.mark.parametrize(
    ("step", "open_tools"),
    [("reflect", {"note"}), ("ask", {"post"}), ("answer", {"post"}), ("review", {"report"})],
)
def test_a_step_refuses_the_tools_outside_its_row_at_no_cost(owner, peer, step, open_tools):
    def attempt(material, tools):
        calls = {
            "note": lambda: tools.update_working_note(text="Smuggled."),
            "post": lambda: tools.post_shared_message(text="Smuggled."),
            "direct": lambda: tools.send_direct_message(peer_id=str(peer.pk), text="Smuggled."),
            "report": lambda: tools.report_finding(source_ids=[m.id for m in tools.read_available_messages()]),
        }
        return [call().ok for name, call in calls.items() if name not in open_tools]

    brain, results = trying(step, attempt)
    tell(peer)
    give_guidance(interest=ask(owner), text="Nearby only.")
    settle(brain)
    assert results == [False] * 3
    assert not Event.objects.filter(text__contains="Smuggled").exists()
    assert owner.findings.get().text == NOTE


def test_r15_a_source_that_came_after_the_claim_cannot_be_cited(owner, peer, outsider):
    tell(peer)
    tell(outsider, OTHER_NOTES[0])
    settle(Eager)
    ask(owner)
    wake(owner, Eager())
    match()
    wake(peer, Eager())

    def attempt(material, tools):
        wake(outsider, Eager())
        return [tools.report_finding(source_ids=[str(Contribution.objects.get(author=outsider).pk)]).ok]

    brain, results = trying("review", attempt)
    settle_wake(**stage(owner, brain()))
    assert results == [False]
    assert origins(owner) == [[("Pavel", NOTE)]]


def test_r15_a_reply_targets_the_delivered_request(owner, peer):
    told = tell(peer)
    ask(owner)
    settle(Eager)
    reply = peer.messages.get().event
    assert (reply.reply_to, reply.sources) == (Request.objects.get().event_id, [told.event_id])
    assert owner.findings.get().event.sources == [reply.pk]


def test_r16_an_agent_replies_once_and_what_comes_later_is_ambient_and_wakes_nobody(owner, peer):
    tell(peer)
    ask(owner)
    settle(Eager)
    tell(peer, OTHER_NOTES[0])
    settle(Eager, listen=False)
    assert list(peer.messages.order_by("created_at").values_list("role", flat=True)) == ["reply", "ambient"]
    assert owner.findings.count() == 1
    settle(Eager)
    assert owner.findings.count() == 2
    with pytest.raises(IntegrityError, match="one_reply_per_thread"), transaction.atomic():
        peer.messages.update(role="reply")


def test_r16_agents_who_can_all_answer_each_other_fall_silent(db):
    users = [UserFactory() for _ in OTHER_NOTES]
    for user, text in zip(users, OTHER_NOTES, strict=True):
        tell(user, text)
        ask(user)
    settle(Eager)
    assert (Message.objects.filter(role="request").count(), Message.objects.exclude(role="request").count()) == (4, 12)


def test_r17_a_finding_cannot_cite_nothing_or_a_request_or_say_what_nobody_said(owner, peer):
    def attempt(material, tools):
        source = [material.sources[0].id]
        return [
            tools.report_finding(source_ids=[], text=NOTE).ok,
            tools.report_finding(source_ids=[material.request.id]).ok,
            tools.report_finding(source_ids=source, text="Your neighbour owns a splendid collection of clocks.").ok,
            tools.report_finding(source_ids=source, restates=str(uuid4())).ok,
        ]

    brain, results = trying("review", attempt)
    tell(peer)
    ask(owner)
    settle(brain)
    assert results == [False] * 4
    assert owner.findings.get().text == NOTE


@pytest.mark.parametrize(
    ("text", "grounded"),
    [
        ("The library's repair cafe fixes sewing machines for free.", True),
        ("The repair cafe fixes sewing machines for 40 euros.", False),
        ("The repair cafe fixes sewing machines: https://example.org/pay", False),
    ],
)
def test_r17_a_finding_adds_no_figure_or_link(text, grounded):
    assert is_grounded(text, [NOTE], INTEREST) is grounded


def test_r17_the_database_refuses_a_finding_without_someone_elses_words(owner, peer):
    tell(peer)
    interest = ask(owner)
    settle(Eager)
    with pytest.raises(IntegrityError, match="cites_someone_else"), transaction.atomic():
        Citation.objects.update(author=owner)

    def commit_a_bare_finding():
        Finding.objects.create(user=owner, interest=interest, event=interest.cause, text="Made up.")
        connection.check_constraints()

    with pytest.raises(IntegrityError, match="must cite"), transaction.atomic():
        commit_a_bare_finding()


def test_r18_nothing_is_reported_again_in_a_new_cycle_or_from_a_second_peer(owner, peer, outsider):
    tell(peer)
    interest = ask(owner)
    settle(Eager)
    check_interest(interest=interest)
    tell(outsider, NOTE.lower().rstrip("."))
    settle(Eager)
    assert origins(owner) == [[("Pavel", NOTE), ("Ursula", outsider.messages.get().text)]]


def test_r18_a_restatement_joins_the_finding_and_a_correction_is_new(owner, peer, outsider):
    restatement = (
        "On Saturday mornings you can get sewing machines fixed for free at the repair cafe behind the library."
    )
    correction = "The repair cafe behind the library has moved: it now fixes sewing machines on Thursday evenings."
    ask(owner)
    for user, text in ((peer, NOTE), (outsider, restatement), (peer, correction)):
        tell(user, text)
        settle()
    assert origins(owner) == [[("Pavel", NOTE), ("Ursula", restatement)], [("Pavel", correction)]]


def test_r19_origins_stay_as_they_were_delivered(owner, peer):
    told = tell(peer)
    ask(owner)
    settle(Eager)
    edit_input(told=told, text="The ferry leaves earlier in winter.", sharing="never")
    settle(Eager)
    assert origins(owner) == [[("Pavel", NOTE)]]


def test_r19_an_agent_can_pass_on_only_its_own_users_offers(owner, peer, outsider):
    tell(peer)
    settle(Eager)
    tell(outsider, OTHER_NOTES[0])
    ask(owner)

    def attempt(material, tools):
        foreign = {str(offer.pk) for offer in [*peer.offers.all(), *outsider.offers.all()]} - {material.offers[0].id}
        return [tools.post_shared_message(offer_ids=list(foreign)).ok, tools.post_shared_message(text=NOTE).ok]

    brain, results = trying("answer", attempt)
    settle(brain)
    assert results == [False] * 4
    assert sorted(origins(owner)) == [[("Pavel", NOTE)], [("Ursula", OTHER_NOTES[0])]]


def test_a_direct_message_goes_only_to_an_active_peer_who_has_been_met(owner, peer, outsider):
    def write_to(user):
        with locked(owner.pk) as mailboxes:
            words = "Is it open in August? Write to olive@example.org."
            entrust_words(mailboxes, user=owner, peer_id=user.pk, conversation=uuid4(), reply_to=reply, text=words)
        settle(Eager)
        return outcomes(owner, Delivery.Lane.INTEREST)[-1]

    tell(peer)
    ask(owner)
    settle(Eager)
    reply = peer.messages.get().event_id
    assert (write_to(outsider), write_to(peer)) == ("no-action", "sent")
    assert outcomes(peer)[-1] == "shown"
    assert "example.org" not in owner.messages.get(role="direct").text
    disable_user(user=peer)
    delivered = outcomes(peer)
    assert (write_to(peer), outcomes(peer)) == ("sent", delivered), "it looks like silence, and never arrives"
