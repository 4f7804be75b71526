import pytest

from discovery.dreams import recall
from network.encoder import ModelUnavailableError
from tests.assistant import DREAM

BREAD = "A timer that tells you when sourdough has risen enough to go in the oven."


@pytest.fixture
def dreams(assistant):
    assistant.store()
    assistant.store(summary=BREAD, code="setTimeout(check, 900)", extension="js", language="JavaScript")


def found(assistant, query, **options):
    result = assistant("recall", query=query, **options)
    assert result["query"] == query
    return [(one["dream"]["summary"], one["match_type"]) for one in result["results"]]


def test_words_code_and_meaning_each_find_a_dream(assistant, dreams):
    assert found(assistant, "caches forgetting") == [(DREAM["summary"], "hybrid")]
    assert found(assistant, "baking bread") == [(BREAD, "meaning")]
    assert found(assistant, "900") == [(BREAD, "text")]
    assert found(assistant, "mortgage rates") == []
    assert [summary for summary, _ in found(assistant, "sourdough oven cache")] == [BREAD, DREAM["summary"]]
    assert len(found(assistant, "sourdough oven cache", limit=1)) == 1


def test_any_text_is_a_query(assistant, dreams):
    for query in ['"tide', "-tide", "NOT tide OR", "tide:* & !(|", "'; -- tide\\", "a\0tide", "tide " * 9_000]:
        assert found(assistant, query)[0][0] == DREAM["summary"], query
    for query in ["", "  ", '"*"', "or", "the", "🌊", "x" * 5_000]:
        assert found(assistant, query) == [], query


def test_without_the_encoder_words_still_find_a_dream_and_meaning_catches_up(assistant, monkeypatch):
    def unavailable(texts):
        raise ModelUnavailableError

    with monkeypatch.context() as patch:
        patch.setattr(recall, "encode", unavailable)
        assistant.store(summary=BREAD)
        assert found(assistant, "sourdough") == [(BREAD, "hybrid")]
    assert found(assistant, "baking bread") == [(BREAD, "meaning")]


def test_the_journal_filters_and_counts(assistant, dreams):
    def listed(**filters):
        result = assistant("journal", **filters)
        return [dream["summary"] for dream in result["dreams"]], result["total"]

    assert listed(limit=1) == ([BREAD], 2)
    assert listed(keyword="EVICT") == ([DREAM["summary"]], 1)
    assert listed(keyword="%") == listed(date="2001-01-01") == ([], 0)
    assert listed(date=assistant("journal")["dreams"][0]["date"])[0][0] == BREAD
