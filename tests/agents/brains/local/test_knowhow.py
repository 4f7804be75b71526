import pytest

from agents.brains.local.details import states
from agents.brains.local.knowhow import explain, lessons_in
from agents.brains.local.learning import next_note, with_knowhow
from agents.brains.materials import Lesson, Reflect, Remark
from network.encoder import encode

INTEREST = "A cookery class"


@pytest.mark.parametrize(
    ("remark", "scope"),
    [
        ("job posts without a salary are of no use to me", "Job posts"),
        ("Never send me flat listings that don’t give the rent.", "Flat listings"),
        ("When it comes to recipes, no meat.", "Recipes"),
        ("In general, for courses, only evenings.", "Courses"),
        ("Whatever I ask for, nothing that needs a car.", ""),
        ("I always prefer weekends.", INTEREST),
        ("As a rule, at most 40 euros.", INTEREST),
        ("Only evenings.", None),
        ("Never on Mondays.", None),
        ("For the party, no nuts.", None),
        ("These ones without a price are useless.", None),
        ("This time, adverts without a price are useless.", None),
        ("In general I like to be surprised by what you come up with, frankly.", None),
    ],
)
def test_only_a_rule_that_is_cued_as_general_becomes_a_lesson(remark, scope):
    lessons = lessons_in(Reflect(INTEREST, "", (Remark(f"Thanks. {remark}"),)))
    assert [(one.description, one.body) for one in lessons] == ([] if scope is None else [(scope, remark)])


def test_it_says_what_it_makes_of_markdown():
    body = "# Work\n\n- **Must state** a salary\n- no night shifts\n- I prefer small firms\n\nUse your judgment."
    assert explain(body) == (
        ("Must state: salary", "Not: night shifts", "Prefers: small firms"),
        ("“Use your judgment”",),
    )


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("It pays £52,000.", True),
        ("Around 60k.", True),
        ("Fifteen euros an hour.", True),
        ("Great pay, 3 days.", False),
    ],
)
def test_a_salary_takes_a_figure(text, stated):
    assert states(text, "salary") == stated


@pytest.mark.parametrize(
    ("remark", "left"),
    [
        ("The price doesn't matter.", ["Not: meat"]),
        ("Meat is fine.", ["Must state: price", "At most: 40 euros"]),
        ("At most 90 euros.", ["Must state: price", "Not: meat"]),
    ],
)
def test_an_interests_own_guidance_wins_over_knowhow(remark, left):
    knowhow = (Lesson("Classes", "", "Must state a price. No meat. At most 40 euros."),)
    note = next_note(Reflect(INTEREST, "", (Remark(remark),), knowhow), encode)
    assert "Could not" not in note
    assert with_knowhow(note, knowhow, encode) == "\n".join([*left, note])
