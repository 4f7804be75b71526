import pytest

from tests.agents.brains.local.stage import reflect, review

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
