"""From interest to finding with the real local brain, in the smallest networks."""

from agents.models import Wake
from discovery.models import Finding
from discovery.projections.findings import describe_findings
from network.models import Message
from tests.cast import INTEREST, NOTE, UNRELATED, ask, settle, tell


def told(user):
    findings = describe_findings(Finding.objects.filter(user=user).order_by("created_at"))
    return [(finding.text, [origin.display_name for origin in finding.origins]) for finding in findings]


def test_a_note_that_came_first_becomes_a_finding(owner, peer):
    tell(peer)
    settle()
    ask(owner)
    settle()
    assert told(owner) == [(NOTE, ["Pavel"])]
    assert list(Message.objects.order_by("created_at").values_list("role", "text")) == [
        ("request", INTEREST),
        ("reply", NOTE),
    ]


def test_a_note_that_comes_later_becomes_a_finding(owner, peer):
    ask(owner)
    settle()
    tell(peer)
    settle(listen=False)
    assert told(owner) == [(NOTE, ["Pavel"])]


def test_an_unrelated_note_does_not_even_leave(owner, peer):
    tell(peer, UNRELATED)
    ask(owner)
    settle()
    assert told(owner) == []
    assert not peer.messages.exists()
    assert set(Wake.objects.values_list("state", flat=True)) == {"settled"}


def test_five_relevant_notes_among_fifty_yield_five_findings(owner, peer):
    early = [
        NOTE,
        "The rowing club takes complete beginners on Wednesday evenings, and the first month is free.",
        "Hillside farm shop sells duck eggs by the half dozen, laid the same morning.",
    ]
    late = [
        "Stitchworks collects broken sewing machines from your door and returns them mended in a week.",
        "The university boathouse runs a learn-to-row weekend for adults every April.",
    ]
    things = ["The bus shelter", "The town hall clock", "Our office printer", "The cinema foyer", "The north car park"]
    happenings = [
        "was repainted in a darker green",
        "is getting new lighting in March",
        "appeared in the local paper",
        "was covered in frost this morning",
        "has a new sign that nobody reads",
        "turned out to be older than I thought",
        "will be moved during the festival",
        "is noisier than it used to be",
        "got a mention at the council meeting",
    ]
    for text in [f"{thing} {happening}." for thing in things for happening in happenings] + early:
        tell(peer, text)
    for text in (INTEREST, "I would like to learn rowing as an adult beginner.", "Where can I buy fresh duck eggs?"):
        ask(owner, text)
    settle()
    for text in late:
        tell(peer, text)
    settle()
    assert peer.inputs.count() == 50
    assert sorted(text for text, _ in told(owner)) == sorted(early + late)
    assert len({finding.interest_id for finding in owner.findings.all()}) == 3
