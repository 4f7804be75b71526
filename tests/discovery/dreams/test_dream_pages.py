import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from discovery.dreams.themes import recurring_theme
from network.users import update_profile
from tests.plants import signed_in

PROBLEMS = (
    "The Kafka consumer stalls after a rebalance.",
    "Kafka consumer lag grows overnight.",
    "Offsets reset when a Kafka consumer restarts.",
)


@pytest.fixture
def browser(owner):
    update_profile(user=owner, private_context="I write software.")
    return signed_in(owner)


def test_the_journal_appears_with_a_dream_shows_it_as_text_and_deletes_it(assistant, browser, owner):
    assert "Dream journal" not in browser.get("/more/").text
    stored = assistant.store(code="<script>alert(1)</script>", summary="<b>Bold</b> tides")
    assert "Dream journal" in browser.get("/more/").text
    page = browser.get("/dreams/?q=tides").text
    assert "&lt;script&gt;alert(1)" in page
    assert "&lt;b&gt;Bold" in page
    browser.post(f"/dreams/{stored['dream_id']}/delete/")
    assert (owner.dreams.count(), owner.artifacts.count()) == (0, 0)


def test_the_journals_queries_do_not_grow(assistant, browser):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            browser.get("/dreams/")
        return len(captured)

    assistant.store()
    few = queries() and queries()
    assistant.store(code="1"), assistant.store(code="2")
    assert queries() == few


def test_only_problems_that_share_a_subject_make_a_theme(assistant, owner):
    assistant.absorb(*PROBLEMS)
    assistant.absorb("Error: the font fails.", "Error: login fails.", "Error: the upload fails.", type="problem")
    assistant.absorb(*PROBLEMS[:2], type="problem")
    assert recurring_theme(viewer=owner) is None
    assistant.absorb(PROBLEMS[2], type="problem")
    theme = recurring_theme(viewer=owner)
    assert (theme.words, theme.problems) == ("kafka, consumer", 3)


def test_the_offer_goes_through_the_preview_and_ends_once_asked(assistant, browser, owner):
    assistant.absorb(*PROBLEMS, type="problem")
    text = recurring_theme(viewer=owner).interest
    assert f'value="{text}"' in browser.get("/").text
    assert 'action="/ask/save/"' in browser.post("/dreams/theme/ask/", {"text": text}).text
    assert not owner.interests.exists()
    browser.post("/ask/save/", {"text": text, "sharing": "ask"})
    assert "recurring-theme" not in browser.get("/").text


def test_a_dismissed_theme_stays_away_but_another_can_come(assistant, browser, owner):
    assistant.absorb(*PROBLEMS, type="problem")
    browser.post("/dreams/theme/dismiss/", {"term": recurring_theme(viewer=owner).term})
    assistant.absorb(*PROBLEMS, type="problem")
    assert recurring_theme(viewer=owner) is None
    assistant.absorb("Webpack is slow.", "Webpack eats memory.", "Webpack drops fonts.", type="problem")
    assert recurring_theme(viewer=owner).words == "webpack"


def test_settings_can_forget_what_was_absorbed(assistant, browser, owner):
    assistant.absorb(*PROBLEMS)
    assistant.store()
    assert "Lucid keeps 3 pieces" in browser.get("/settings/").text
    browser.post("/dreams/forget/")
    assert (owner.absorbed.count(), owner.dreams.count()) == (0, 1)
