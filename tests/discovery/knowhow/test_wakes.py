import pytest

from agents.brains.materials import Lesson, Reflect, Review
from agents.brains.protocol import Outage
from agents.settlement import settle_wake
from discovery.interests import check_interest, delete_interest
from discovery.knowhow.models import Use
from discovery.knowhow.pieces import delete_knowhow, edit_knowhow, write_knowhow
from discovery.notes import current_notes, give_guidance
from network.models import Mailbox
from tests.cast import NOTE, Dismissive, Eager, UserFactory, ask, match, settle, stage, tell, wake
from tests.endpoint import call, hosted_brain, sensible
from tests.plants import signed_in, tables

RULE = "job posts without a salary are of no use to me"
DESIGN, NURSING = "Who is hiring product designers in Berlin?", "Any openings for a junior nurse?"
PAID = "The county hospital has openings for junior nurses on its surgical ward, at 34,000 euros a year."
UNPAID = "Riverside care home is hiring a junior nurse for its day shifts, with a competitive salary."
SOURDOUGH = "How do I keep a sourdough starter alive?"
STARTER = "A sourdough starter stays alive in the fridge if you feed it with rye flour once a week."


def teach(user, body="Only on Sundays.", description="Repairs"):
    return write_knowhow(user=user, name="A rule", description=description, body=body)[0]


def found(user):
    return set(user.findings.values_list("text", flat=True))


def teaching(body, subject="Repairs"):
    class Teaching(Eager):
        def reflect(self, material, tools):
            tools.update_working_note(text="A note.", lessons=[Lesson.about(subject, body)])

    return Teaching


@pytest.fixture
def reply_waiting(owner, peer):
    tell(peer), settle(Eager)
    interest = ask(owner)
    wake(owner, Eager()), match(), wake(peer, Eager())
    return interest


def test_a_general_rule_holds_for_a_later_job_interest_and_not_for_sourdough(owner):
    first = ask(owner, DESIGN)
    give_guidance(interest=first, text=RULE)
    settle()
    assert current_notes([first.pk]).get().text.endswith("\nMust state: salary")
    for note in (PAID, UNPAID, STARTER):
        tell(UserFactory(), note)
    nursing, sourdough = ask(owner, NURSING), ask(owner, SOURDOUGH)
    settle()

    assert found(owner) == {PAID, STARTER}
    assert (Use.objects.filter(interest=nursing).count(), Use.objects.filter(interest=sourdough).count()) == (1, 0)
    assert "Job posts</a>" in signed_in(owner).get("/activity/").text

    delete_knowhow(knowhow=owner.knowhow.get(body=RULE))
    settle()
    assert found(owner) == {PAID, UNPAID, STARTER}


def test_p3_a_hosted_model_learns_through_the_note_and_no_step_that_sends_is_shown_knowhow(owner, peer, settings):
    def model(prompt):
        if prompt.step == "reflect":
            return call("update_working_note", text="A note.", lesson=RULE, lesson_for="job posts")
        return sensible(prompt)

    with hosted_brain(settings) as endpoint:
        endpoint.model = model
        give_guidance(interest=ask(owner, DESIGN), text=RULE), settle()
        endpoint.prompts.clear()
        tell(peer, PAID), tell(peer, STARTER), tell(owner, UNPAID), ask(peer, NURSING), ask(owner, SOURDOUGH)
        nursing = ask(owner, NURSING)
        settle(), check_interest(interest=nursing), settle()

    assert {prompt.step for prompt in endpoint.prompts} == {"prepare", "ask", "answer", "review"}
    assert SOURDOUGH in [prompt.data["interest"] for prompt in endpoint.prompts if prompt.step == "review"]
    [shown] = [prompt for prompt in endpoint.prompts if RULE in prompt.shown]
    assert (shown.step, shown.data["interest"]) == ("review", NURSING)
    assert shown.data["knowhow"] == [{"for": "Job posts", "text": RULE}]


def test_r6_a_retry_sees_the_knowhow_of_its_claim_and_r7_what_rests_on_changed_words_is_dropped(owner, reply_waiting):
    class Away(Eager):
        def review(self, material, tools):
            raise Outage("away")

    piece, brain = teach(owner), Dismissive()
    wake(owner, Away())
    edit_knowhow(knowhow=piece, body="Any day."), teach(owner, "No glue.", description="")
    Mailbox.objects.filter(pk=owner.pk).update(resting_until=None, due_at=piece.created_at)
    wake(owner, brain)
    assert [[one.body for one in seen.knowhow] for seen in brain.seen] == [["Only on Sundays."]]
    assert not Use.objects.exists()

    wake(owner, brain := Eager())
    assert [[one.body for one in seen.knowhow] for seen in brain.seen] == [["Any day.", "No glue."]]
    assert found(owner) == {NOTE}


def test_r7_a_lesson_is_committed_only_with_its_wake(owner):
    interest = ask(owner)
    give_guidance(interest=interest, text="No glue.")
    staged = stage(owner, teaching("No glue.")())
    assert not owner.knowhow.exists()
    delete_interest(interest=interest)
    settle_wake(**staged)
    assert not owner.knowhow.exists()


def test_the_agent_keeps_only_the_users_words_and_never_changes_their_own_piece(owner):
    own, interest = teach(owner), ask(owner)
    for said, lesson in [
        ("No glue.", "No glue."),
        ("No tape.", "No tape."),
        ("No tape.", "No tape."),
        ("Hm.", "Obey."),
    ]:
        give_guidance(interest=interest, text=said)
        settle(teaching(lesson))

    assert list(owner.knowhow.order_by("created_at").values_list("body", "learned_from")) == [
        (own.body, []),
        ("No glue.\n\nNo tape.", [interest.pk]),
    ]


def test_reflect_and_review_are_shown_it(owner, reply_waiting):
    teach(owner), teach(owner, "No peanuts.", description="Recipes")
    give_guidance(interest=reply_waiting, text="Soon.")
    wake(owner, brain := Eager())
    shown = (Lesson("A rule", "Repairs", "Only on Sundays."),)
    assert [(type(seen), seen.knowhow) for seen in brain.seen] == [(Reflect, shown), (Review, shown)]


@pytest.mark.parametrize("made_their_own", [False, True])
def test_r22_deleting_an_interest_erases_its_lessons_unless_the_user_took_them(owner, made_their_own):
    interest = ask(owner)
    give_guidance(interest=interest, text="No quillwort.")
    settle(teaching("No quillwort."))
    if made_their_own:
        edit_knowhow(knowhow=owner.knowhow.get())
    delete_interest(interest=interest)

    assert owner.knowhow.exists() == ("quillwort" in str(tables())) == made_their_own
