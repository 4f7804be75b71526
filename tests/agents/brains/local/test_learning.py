import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from agents.brains.local.guidance import read_guidance
from agents.brains.local.note import Label, Line
from agents.brains.materials import Remark
from agents.brains.protocol import Reason
from tests.agents.brains.local.stage import reflect, review

BREAD = "Where can I buy good bread?"
DELI = "The Polish deli sells a dark rye bread for £6."


def rules(*remarks):
    return reflect(BREAD, *remarks).splitlines()[1:]


def test_the_note_reads_as_its_owner_would_put_it():
    note = reflect(BREAD, "Only rye, not wheat. Nothing over £5, and ideally organic. It reminds me of Gdańsk.")

    assert note.splitlines() == [
        f"Looking for: {BREAD}",
        "Only: rye",
        "Not: wheat",
        "At most: £5",
        "Prefers: organic",
        "Could not act on: “It reminds me of Gdańsk”",
    ]


@pytest.mark.parametrize(
    ("remarks", "expected"),
    [
        (["nothing that needs a car", "driving is fine now"], []),
        (["under £5", "under £8"], ["At most: £8"]),
        (["under £5", "within 2 miles", "price doesn't matter"], ["At most: 2 miles"]),
        (["only rye or spelt", "no spelt"], ["Only: rye", "Not: spelt"]),
        (["only rye", "only in Leeds"], ["Only: rye", "Only: in Leeds"]),
        (["only rye", "no nuts", "start over"], []),
        (["Thanks, that was great!"], []),
        (["No luck there"], ["Could not act on: “No luck there”"]),
        (["only rye", "no nuts", "scrap that"], ["Only: rye"]),
        (["at least 2 kg", "under 1 kg"], ["At most: 1 kg"]),
        (["nothing before 9am"], ["Not before: 9am"]),
        (["mon-wed only"], ["Only: Monday to Wednesday"]),
        (["I'm vegetarian", "I'm no longer vegetarian"], []),
        (["no seeds, the dentist was firm"], ["Not: seeds", "Could not act on: “the dentist was firm”"]),
        (["no bread"], ["Could not act on: ruling out “bread”, which is what this interest asks for"]),
        (["Bitte nur Roggenbrot"], ["Could not act on: “Bitte nur Roggenbrot”"]),
    ],
)
def test_the_newest_guidance_wins_and_nothing_is_pretended(remarks, expected):
    assert rules(*remarks) == expected


def test_plain_guidance_is_read_under_an_encoder_that_the_reader_was_not_trained_with(settings):
    settings.LUCID_ENCODER = "another"

    assert list(read_guidance("only rye, not wheat")) == [Line(Label.ONLY, "rye"), Line(Label.NOT, "wheat")]


def test_a_disliked_finding_turns_away_its_like_and_no_other():
    disliked = "Tesco sells a cheap sliced white bread."
    similar = "The supermarket's own sliced white bread is cheap at Asda."
    note = reflect(BREAD, Remark("", "not-useful", disliked))

    assert list(review(BREAD, similar).findings) == [similar]
    assert review(BREAD, similar, DELI, note=note).reasons == {similar: Reason.RULED_OUT}


def test_a_liked_finding_lets_in_its_like():
    liked = "The farmers' market has a stall with wonderful sourdough bread."
    similar = "A stall at the Sunday farmers' market does lovely focaccia."
    crowd = (0.7, 0.6, 0.6, *[0.3] * 27)

    assert not review(BREAD, similar, crowd=crowd).findings
    assert review(BREAD, similar, crowd=crowd, note=reflect(BREAD, Remark("", "useful", liked))).findings


def test_words_in_feedback_count_as_guidance():
    assert rules(Remark("I don't like rye", "not-useful", DELI)) == ["Not: rye"]
    assert rules(Remark("too expensive", "not-useful", DELI)) == ["At most: 5.4 in price"]


def test_a_changed_verdict_replaces_the_earlier_one():
    assert rules(Remark("", "useful", DELI), Remark("", "not-useful", DELI)) == [f"Less like: {DELI}"]


def test_something_more_to_look_for_is_reported():
    cheese = "We keep goats at Holt and now make our own soft cheese."

    assert not review(BREAD, cheese, crowd=(0.5, 0.3, 0.2)).findings
    assert review(BREAD, cheese, crowd=(0.5, 0.3, 0.2), note=reflect(BREAD, "Also look for goat's cheese")).findings


def test_a_full_note_keeps_the_newest_rules_and_says_what_it_lost(settings):
    settings.LUCID_MAX_NOTE = 200

    note = reflect(BREAD, *(f"no flavour{number}" for number in range(20)))

    assert len(note) <= 200
    assert note.endswith("Not: flavour19")
    assert "no longer fits" in note


PIECES = [
    "no",
    "only",
    "not",
    "under",
    "£5",
    "rye",
    "or",
    ",",
    ".",
    "\n",
    "is fine",
    "Mondays",
    "Not: ",
    "too far",
    "é",
]


@examples(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join), min_size=1, max_size=3))
def test_any_guidance_gives_a_note_that_survives_a_rewrite_and_decides_a_reply(remarks):
    note = reflect(BREAD, *remarks)
    tools = review(BREAD, DELI, note=note)

    assert reflect(BREAD, "", note=note) == note
    assert [*tools.findings, *tools.reasons] == [DELI]


def test_the_note_does_not_say_looking_for_twice():
    assert reflect("I'm looking for a sofa", "no leather").splitlines()[0] == "Looking for: a sofa"
