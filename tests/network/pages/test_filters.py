import html
import re

import pytest
from django.utils.html import strip_tags
from hypothesis import given, settings
from hypothesis import strategies as st

from network.templatetags.pages import linked, marked


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        ("See https://example.org/a?b=1&c=2.", ["https://example.org/a?b=1&c=2"]),
        ("(HTTP://example.org/A_(b)), ok", ["HTTP://example.org/A_(b)"]),
        ('https://example.org/"onclick="x', ["https://example.org/"]),
        ("javascript:alert(1) data:text/html,x ftp://example.org www.example.org a@example.org https://...", []),
    ],
)
def test_only_http_addresses_become_links(text, addresses):
    assert [html.unescape(found) for found in re.findall(r'href="([^"]*)"', linked(text))] == addresses


def test_removed_words_are_marked_where_they_stand_alone():
    shown = marked("Ann's Annual <fair>", [{"text": "Ann", "kind": "name"}])

    assert shown == '<del title="Removed: name">Ann</del>&#x27;s Annual &lt;fair&gt;'


pieces = st.lists(st.sampled_from(["https://", "a", " ", "<b>", '"', "&amp;", ")", "(", ".", "'"])).map("".join)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(pieces, pieces)
def test_showing_a_text_changes_none_of_it(text, removed):
    assert html.unescape(strip_tags(marked(text, [{"text": removed, "kind": '"<'}]))) == text
