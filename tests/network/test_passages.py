from django.test import override_settings
from hypothesis import given, settings
from hypothesis import strategies as st

from network.passages import split_passages, split_sentences


def test_sentences_end_at_stops_and_lines_in_any_script():
    text = "Ask Dr. Lee, e.g. at 3.30. it works!\nsee example.org/a\n很好。谢谢"
    assert split_sentences(text) == ["Ask Dr. Lee, e.g. at 3.30.", "it works!", "see example.org/a", "很好。", "谢谢"]


def test_a_short_input_is_one_passage_and_a_blank_one_is_none():
    assert split_passages(" One.\n\nTwo. ") == ["One.\n\nTwo."]
    assert split_passages(" \n") == []


@override_settings(LUCID_MAX_MESSAGE=40)
def test_a_long_input_splits_at_paragraphs_then_sentences():
    text = "Rye is in.\n\nThe mill opens at nine. It is cheap. Bring your own bag."
    assert split_passages(text) == ["Rye is in.", "The mill opens at nine. It is cheap.", "Bring your own bag."]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text("ab .,\n好。\u0301", max_size=200))
def test_passages_fit_and_lose_nothing(text):
    with override_settings(LUCID_MAX_MESSAGE=20):
        passages = split_passages(text)
    assert all(0 < len(passage) <= 20 for passage in passages)
    assert "".join("".join(passages).split()) == "".join(text.split())
