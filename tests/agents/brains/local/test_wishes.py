import pytest

from agents.brains.local.wishes import Wishes
from network.encoder import encode


@pytest.mark.parametrize(
    ("line", "unwanted", "wanted"),
    [
        ("At most: 2kg", "It weighs 2500 g.", "It weighs 4 lb and costs £90."),
        ("At least: 6 people", "It sleeps 4.", "It sleeps eight."),
        ("At least: £40k", "It pays £32,000.", "The pay is good."),
        ("Not before: 6pm", "We meet in the mornings.", "We meet at 19:30."),
        ("Not after: 10 January", "It is on 2 February.", "It is on December 20th."),
        ("Not: summer", "It is in July.", "It is in July and October."),
        ("Not: dairy", "It is full of butter.", "It is full of coconut milk."),
        ("Not: red meat", "It is a lamb stew.", "It is a chicken stew."),
        ("Not: alcohol", "Try a cider.", "Try a hot drink."),
        ("Not: lether", "It is brown leather.", "It is brown velvet."),
        ("Only: dogs", "Dogs aren't allowed.", "Puppies are welcome."),
        ("Only: furnished", "It is unfurnished.", "It comes furnished."),
        ("Only: wifi", "It has no wifi.", "It has fast wi-fi."),
        ("Only: calm", "The band plays furious thrash metal.", "A harpist plays soft lullabies."),
        ("Not: sad", "The film is a heartbreaking tragedy, and we all wept.", "The film is a riot of silly jokes."),
    ],
)
def test_a_line_rules_out_one_reply_and_not_the_other(line, unwanted, wanted):
    wishes = Wishes(note=line, interest="Any suggestions?", encode=encode)

    assert [wishes.rule_out(unwanted), wishes.rule_out(wanted)] == [True, False]
