import pytest

from tests.agents.brains.local.stage import answer, crowd_of, reflect, review

INTEREST = "Looking for a life drawing class"
CLASS = "The Corn Hall has a life drawing class on Tuesdays for £12, and easels are provided."
AGAIN = "Life drawing is on at the Corn Hall every Tuesday. It's twelve pounds and they supply easels."
MOVED = "The Corn Hall's life drawing class has moved to Thursdays."


def test_a_restatement_joins_the_earlier_finding():
    tools = review(INTEREST, AGAIN, findings=[CLASS])

    assert (tools.findings, tools.restated) == ({}, {AGAIN: CLASS})


def test_a_restatement_joins_a_finding_of_the_same_batch():
    tools = review(INTEREST, CLASS, AGAIN)

    assert (list(tools.findings), tools.restated) == ([CLASS], {AGAIN: CLASS})


@pytest.mark.parametrize(
    "news",
    [
        MOVED,
        CLASS.replace("£12", "£15"),
        CLASS.replace("Tuesdays", "Fridays"),
        CLASS.replace("are provided", "are not provided"),
        CLASS.replace("Corn Hall", "Mill Gallery"),
        f"{CLASS} Students get in half price with a card, and there is parking behind.",
        "The Corn Hall's life drawing class also offers a portrait session once a month.",
    ],
)
def test_a_correction_or_an_addition_is_new(news):
    assert list(review(INTEREST, news, findings=[CLASS]).findings) == [news]


def test_a_restated_correction_joins_the_correction():
    again = "Life drawing at the Corn Hall has moved to Thursday."

    assert review(INTEREST, again, findings=[CLASS, MOVED]).restated == {again: MOVED}


def test_a_correction_is_reported_even_when_the_note_rules_out_what_it_says():
    note = reflect(INTEREST, "no Thursdays")

    assert list(review(INTEREST, MOVED, note=note).findings) == []
    assert list(review(INTEREST, MOVED, note=note, findings=[CLASS]).findings) == [MOVED]


def test_a_spelled_out_figure_or_a_turn_of_phrase_about_days_adds_nothing():
    first = "The Corn Hall runs life drawing for £25, and it lasts two hours."
    again = "Twenty-five pounds buys a daily dose of life drawing, lasting two hours, at the Corn Hall."

    assert review(INTEREST, again, findings=[first]).restated == {again: first}


@pytest.mark.parametrize(
    "follow_up",
    ["The Corn Hall's art class is now full.", "The Corn Hall also sells sketchbooks at the door."],
)
def test_a_follow_up_far_from_the_request_counts_through_the_finding_that_it_follows(follow_up):
    crowd = crowd_of(INTEREST, [CLASS, follow_up]) + (0.16,) * 12

    assert answer(INTEREST, follow_up, crowd=crowd) == [follow_up]
    assert list(review(INTEREST, follow_up, findings=[CLASS], crowd=crowd).findings) == [follow_up]
    assert answer(INTEREST, follow_up, crowd=crowd[1:]) == []
    assert review(INTEREST, follow_up, crowd=crowd).findings == {}


def test_a_change_to_something_else_follows_no_finding():
    assert review(INTEREST, "My evening French lesson has moved to Thursdays.", findings=[CLASS]).findings == {}
