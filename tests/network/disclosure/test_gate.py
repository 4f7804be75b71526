import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from network.disclosure import Minimised, Removal, minimise, strike_terms


def ask(text, **options):
    return minimise([text], purpose="request", **options)[0]


@pytest.mark.parametrize(
    ("text", "shared"),
    [
        (
            "I have a ladder to lend just text me on 07700 900123 if you want it.",
            "I have a ladder to lend if you want it.",
        ),
        ("The wifi password is hunter22 and the cafe has sockets.", "The cafe has sockets."),
        ("my neighbour dave grows chillies under a lamp", "my neighbour grows chillies under a lamp"),
        ("priya raman said the cache needs clearing", "someone said the cache needs clearing"),
        ("Since my divorce I've been cycling the canal path daily.", "I've been cycling the canal path daily."),
        ("My aunt, who has schizophrenia, grows habaneros indoors.", "My aunt grows habaneros indoors."),
        ("I work at Norvane Biotech. The number 4 bus is the quickest.", "The number 4 bus is the quickest."),
        ("Call me on 07700 900123.", ""),
    ],
)
def test_what_remains_reads_as_a_sentence(text, shared):
    (result,) = minimise([text], purpose="offer")
    assert (result.text, result.sensitive) == (shared, False)


@pytest.mark.parametrize(
    ("text", "secret", "useful"),
    [
        ("Free bricks, collect from Ahornallee 19, 14050 Berlin any evening", "Ahornallee 19, 14050", "Free bricks"),
        ("The bike shed has a pump, just punch in 5812 at the gate", "5812", "has a pump"),
        ("The airline refunded me in a week, mine was R4TQ8B", "R4TQ8B", "refunded me in a week"),
        ("borrowed a jigsaw off kwame o'donnell and it cuts worktops", "kwame o'donnell", "cuts worktops"),
        (
            "the corner shop sells cheap rice and lentils we are living on food parcels now",
            "food parcels",
            "cheap rice",
        ),
    ],
)
def test_a_detail_that_only_its_context_gives_away_leaves_no_word_behind(text, secret, useful):
    (result,) = minimise([text], purpose="offer")
    assert [word for word in secret.split() if word in result.text] == []
    assert useful in result.text


@pytest.mark.parametrize("text", ["", " \n", "\u200b", "\u0301", "?!", "한국어 " * 80, "x" * 600])
def test_a_text_with_nothing_to_read_passes_unharmed(text):
    assert ask(text) == Minimised(text.strip(), (), sensitive=False)


@pytest.mark.parametrize(
    "text",
    [
        "Is Luigi's on Market Street still doing the £9.50 lunch?",
        "Jenkins drops the Kestrel build with exit code 143, who has seen this",
        "my cat has kidney disease and won't eat the renal food, ideas?",
    ],
)
def test_an_ordinary_text_leaves_as_written(text):
    assert ask(text) == Minimised(text, (), sensitive=False)


@pytest.mark.parametrize(
    "text",
    [
        "looking for a therapist for my depression",
        "anyone know a divorce lawyer, my husband doesn't know",
        "I've been put on a performance plan. Has anyone come back from one?",
    ],
)
def test_a_personal_subject_is_held_without_its_identifiers(text):
    result = ask(f"{text}\nring 07700 900123")
    assert result == Minimised(text, (Removal("ring 07700 900123", "phone number"),), sensitive=True)


def test_an_asker_stays_nameless_when_colleagues_may_be_named(settings):
    settings.LUCID_ALLOW_NAMES = True
    result = ask("I'm Will. Priya Raman said the build will fail, why?", own_name="Will Hart")
    assert result.text == "Priya Raman said the build will fail, why?"


def test_a_long_interest_keeps_what_asks(settings):
    settings.LUCID_MAX_MESSAGE = 100
    result = ask("The garden faces north. " * 10 + "Which ferns like dry shade?")
    assert len(result.text) <= 100
    assert result.text.endswith("Which ferns like dry shade?")


def test_terms_are_whole_words_in_any_case_accent_or_width():
    result = strike_terms("We tested it at ＣＡＦÉ-noir in May, near the cafe noirish.", ["Cafe Noir", " "])
    assert result.text == "We tested it in May, near the cafe noirish."
    assert result.removed == (Removal("at ＣＡＦÉ-noir", "never-share term"),)


def test_closing_a_gap_cannot_spell_a_term():
    assert "blue moon" not in strike_terms("we saw blue (acme) moon rising", ["acme", "blue moon"]).text


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.lists(st.sampled_from(["acme", "my divorce", "Dr Lee", "a@b.org", "rye", "(", ")", ",", ".", "\n", "at", "é"]))
)
def test_removals_are_substrings_in_order_and_no_term_leaves(words):
    text = " ".join(words)
    result = ask(text, never_share=["acme"])
    position = 0
    for removal in result.removed:
        position = text.index(removal.text, position) + len(removal.text)
    assert "acme" not in result.text.lower()
    assert "a@b.org" not in result.text


def test_a_tagged_detail_takes_no_age_time_or_following_sentence():
    texts = [
        "Our 19-year-old apprentice passed the forklift test.",
        "The helpline picks up at once if you ring at 9.15 sharp.",
        "Firewood from Oak Farm, Mill Road. Forty pounds a load.",
    ]
    age, time, price = (one.text for one in minimise(texts, purpose="offer"))
    assert ("19-year-old" in age, "9.15" in time, "Forty pounds" in price) == (True, True, True)


@pytest.mark.parametrize(
    "text",
    [
        "Who has a hose of 6 metres?",
        "Do they sell <i>buttonholers</i> too?",
        "Marco's serves the best gnocchi in town.",
        "Sofia is a lovely Bulgarian restaurant in the arcade.",
    ],
)
def test_what_only_looks_like_a_detail_or_a_person_stays(text):
    assert ask(text).text == text
