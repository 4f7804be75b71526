import itertools

import pytest

from agents.brains.local import LocalBrain, load_reference
from agents.brains.local.relevance import Bar
from agents.brains.materials import Answer, Ask, Prepare, Remark
from agents.brains.protocol import Reason
from tests.agents.brains.local.stage import Recorder, answer, crowd_of, passages, reflect, review

BREAD = "Where can I buy good rye bread?"
BAKERY = "The bakery on Elm Street does a dark pumpernickel loaf on Saturdays."
MISHAPS = [
    f"{who} {what}."
    for who, what in itertools.product(
        ["I", "My brother", "Our neighbour", "A colleague", "My aunt"],
        [
            "missed the last train home",
            "painted the hallway green",
            "lost an umbrella at the cinema",
            "finished a thousand piece jigsaw",
            "watched a documentary about whales",
            "forgot the password to the pension site",
            "bought new curtains",
            "got sunburnt at the cricket",
            "spent the morning on hold to the bank",
        ],
    )
]


@pytest.mark.parametrize(
    ("interest", "note"),
    [
        (BREAD, BAKERY),
        ("I need someone to fix my bicycle", "The workshop by the canal trued my wheel and replaced the brakes."),
        ("I can't sleep", "Cutting out caffeine after noon cured my insomnia."),
        ("I'd like to meet people who play board games", "We run a Catan night every Thursday, all welcome."),
        ("Looking for a tennis partner", "Anyone up for tennis on Sunday mornings?"),
    ],
)
def test_two_users_need_no_crowd(interest, note):
    assert LocalBrain().prepare(Prepare((note,))) == [note]
    assert answer(interest, note) == [note]
    assert list(review(interest, note, crowd=crowd_of(interest, [note])).findings) == [note]
    assert answer(interest, MISHAPS[1]) == []
    assert review(interest, MISHAPS[1]).reasons == {MISHAPS[1]: Reason.IRRELEVANT}


def test_five_relevant_notes_among_fifty_make_five_findings():
    relevant = {
        BREAD: {BAKERY, "The Polish deli gets fresh rye bread in every morning."},
        "I want to learn Spanish": {
            "There's a free conversation group at the library, run by a woman from Madrid.",
            "The college starts a Spanish course for beginners in January.",
        },
        "How do I keep slugs off my lettuces?": {"Copper tape round the beds has kept the slugs away all summer."},
    }
    notes = [*MISHAPS, *itertools.chain(*relevant.values())]

    found = {
        interest: set(review(interest, *answer(interest, *notes), crowd=crowd_of(interest, notes)[:1]).findings)
        for interest in relevant
    }

    assert len(notes) == 50
    assert found == relevant


def test_many_true_answers_do_not_silence_each_other():
    interest = "Where can I get my bike repaired?"
    shops = ["Spokes", "The cycle hub", "Pedal Works", "The mobile mechanic", "Wheelers", "The co-op", "Chain Gang"]
    jobs = ["fixed my puncture", "replaced my brake pads", "serviced my bicycle", "mended my gears", "trued my wheel"]
    offers = [f"{shop} {job} the same day, for a fair price." for shop, job in itertools.product(shops, jobs)]
    crowd = crowd_of(interest, offers)

    sent = [offer for offer in offers if answer(interest, offer, crowd=crowd)]

    assert len(crowd) == 30
    assert review(interest, *sent, crowd=crowd).findings


def test_what_would_pass_alone_must_stand_out_from_a_crowd():
    assert answer(BREAD, BAKERY, crowd=(0.51,)) == [BAKERY]
    assert answer(BREAD, BAKERY, crowd=(0.7, 0.65, 0.6, *[0.5] * 27)) == []


def test_being_the_only_one_near_counts_for_nothing_while_a_crowd_has_yet_to_gather():
    request, note = passages("I need someone to fix my bicycle", "The workshop by the canal trued my wheel.")
    crowd = (float(request.vector @ note.vector),)
    tiny, growing, large = (
        Bar(request.text, request.vector, crowd, offers).margin(note.text, note.vector) for offers in (1, 20, 100)
    )

    assert tiny == large > growing + 0.1


def crowd_leaving(interest, note, *, margin):
    """A crowd of the level at which the note has just that margin."""
    request, passage = passages(interest, note)
    crowds = [(0.9, *[level / 200] * 29) for level in range(30, 140)]
    bars = {crowd: Bar(interest, request.vector, crowd, 100) for crowd in crowds}
    return min(crowds, key=lambda crowd: abs(bars[crowd].margin(note, passage.vector) - margin))


def test_a_finding_lowers_the_bar_for_a_second_answer_unless_it_was_not_useful():
    second = "The Polish deli gets fresh rye bread in every morning."
    crowd = crowd_leaving(BREAD, second, margin=-0.018)
    disliked = reflect(BREAD, Remark("", "not-useful", BAKERY))

    assert not review(BREAD, second, crowd=crowd).findings
    assert review(BREAD, second, crowd=crowd, findings=[BAKERY]).findings
    assert not review(BREAD, second, crowd=crowd, findings=[BAKERY], note=disliked).findings


def test_of_two_passages_at_the_bar_the_one_that_ignores_a_word_of_the_request_fails():
    interest = "Who sells goat's milk?"
    whole = "The smallholding on the hill has fresh milk from its own nanny goats."
    part = "A farmer on the hill sells young goats and lambs."

    assert review(interest, whole, crowd=crowd_leaving(interest, whole, margin=0.015)).findings
    assert not review(interest, part, crowd=crowd_leaving(interest, part, margin=0.015)).findings


@pytest.mark.parametrize(
    "seeker",
    [
        "I've tried every shop for rye bread. Does anyone know where to get it?",
        "Still looking for a decent rye bread in this town.",
        "anyone know where to buy rye bread",
    ],
)
def test_someone_who_is_only_asking_is_no_answer(seeker):
    assert answer(BREAD, seeker, crowd=(0.8, 0.3, 0.2)) == []
    assert review(BREAD, seeker, crowd=(0.8, 0.3, 0.2)).reasons == {seeker: Reason.ONLY_ASKING}


def test_prepare_drops_only_what_is_all_question():
    kept = ("Does anyone want a box of jam jars?", "The deli has rye now. Is it any good?", "Still looking for rye.")

    assert LocalBrain().prepare(Prepare((BREAD, *kept))) == ["", *kept]


def test_answer_sends_three_at_a_time_until_the_actions_run_out_and_runs_no_model():
    load_reference()
    offers = passages(*(f"Bakery number {number} sells good rye bread." for number in range(8)))
    brain, tools = LocalBrain(), Recorder(actions=2)

    brain.answer(Answer(passages(BREAD)[0], offers), tools)

    assert [len(message) for message in tools.posted] == [3, 3]
    assert (tools.reasons, brain.usage.model_calls) == ({}, 0)


def test_review_leaves_undecided_what_it_has_no_action_for():
    tools = review(BREAD, BAKERY, "The Polish deli gets fresh rye bread in every morning.", actions=1)

    assert (list(tools.findings), tools.reasons, tools.restated) == ([BAKERY], {}, {})


def test_a_finding_quotes_the_part_of_the_interest_that_it_speaks_to():
    interest = "We are moving to York. I need a primary school with places, and I want to find a running club."
    club = "The York Harriers running club takes new members every month."

    assert review(interest, club).findings == {club: "I want to find a running club."}


@pytest.mark.parametrize(
    ("guidance", "last_wording", "posted"),
    [
        ("no wheat, under £5", "", BREAD),
        ("no wheat, under £5", "Rye bread?", "Rye bread?"),
        ("Also look for bagels", "Rye bread?", "Rye bread?\nAlso looking for: bagels."),
        ("Also look for bagels", "Rye bread or bagels?", "Rye bread or bagels?"),
    ],
)
def test_a_check_repeats_its_wording_unless_there_is_more_to_look_for(guidance, last_wording, posted):
    tools = Recorder()

    LocalBrain().ask(Ask(BREAD, reflect(BREAD, guidance), last_wording), tools)

    assert tools.posted == [posted]
