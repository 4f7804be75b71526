"""What the words around a name say: is it a person's, or a shop's, a product's or a code name?"""

import re

from network.disclosure.vocabulary import is_given_name
from network.disclosure.words import RELATIONS, word_after, word_before, word_set

TITLES = word_set("mr mrs ms miss mx dr prof professor doctor sir dame rev")
SPEAKING = word_set("""
    said says told showed taught reckons mentioned recommended recommends suggested suggests lent swears explained who
    """)
DOING = SPEAKING | word_set("""
    tells knows knew thinks wrote gave sold fixed helped found asked owns leads teaches lives built made did does has
    had sorted signed approved approves set put took came went left next here reviewed manages looks handles keeps
    runs ran sent shared spotted noticed figured wants can worked works pointed got
    """)
THINGS = word_set("""
    street st road rd lane avenue park square hill bridge hall centre center house school college university hospital
    library museum church market bakery cafe deli hardware garage motors cycles books shop store farm kitchen pizza
    restaurant pub bar gym salon nursery sons ltd inc co brothers tools plumbing heating electrical removals
    appliances dynamics systems labs medical clinic dental services group station cluster service server api pipeline
    repo database dashboard migration release rollout queue build builds standup config client sdk app plugin project
    logs staging prod deploy deploys cutover upgrade export tests backfill fails failed crashes crashed throws returns
    times rejects drops retries novel novels book paperbacks hardbacks recipe recipes cookbook album albums records
    film films concert tickets method technique test law theorem disease syndrome
    """)

_INTRODUCING = RELATIONS | word_set("""
    ask asked asking thanks thank cheers regards ping pinged messaged emailed tell told met dm cc name i'm im candidate
    """)
_INTRODUCING_PHRASE = re.compile(
    r"\b(?:(?:talk|speak|spoke|talked|chat|chatted|thanks|according) (?:to|with)|ask for|name is|name's|i am|"
    r"(?:run|led|owned|taught|recommended) by|(?:heard|learned|learnt) (?:it |this )?from) \Z",
    re.I,
)
_BEFORE_A_THING = word_set("the a an our project codename st saint san using into onto use uses used install installed")
_BEFORE_A_PLACE = word_set("in on at near off")
# What follows "Luigi's" when it is over a door, or in a textbook.
_AFTER_A_SHOP = word_set("""
    on in disease law hardware bakery cafe deli garage takeaway restaurant pizzeria diner
    makes does sells serves stocks delivers repairs opens charges
    """)
_DEFINED_AS_A_THING = re.compile(
    r" is an? (?:(?!(?:at|in|on|of|for|from|with|who)\b)[\w-]+,? ){0,3}"
    r"(?:restaurant|cafe|pub|shop|place|spot|town|film|book|novel|game|app|tool|plant|brand)"
    r"(?=[.,!]| (?:in|on|for|of|with)\b|\Z)"
)
_CREDITED_WORK = re.compile(
    r"\b(?:books?|novels?|music|songs?|albums?|films?|anything|poems?|recipes?|fans?) (?:by|of) \Z", re.I
)
# Names that tools, shops and projects bear more often than people do: birds, beasts, trees, stones, stars and gods.
_BORROWED = word_set("""
    jenkins kafka django cassandra hugo jekyll alexa siri claude jira redis grafana ansible maven sentry celery dyson
    bosch lidl aldi tesco mercedes god jesus allah christ
    falcon kestrel heron osprey merlin raven wren lark swift finch sparrow magpie condor puffin pelican plover egret
    marlin orca otter lynx badger bison cobra gecko panda tiger jaguar puma
    juniper cedar aspen maple birch alder willow cypress sequoia magnolia lotus basil sage saffron clover bramble
    onyx opal topaz jasper flint cobalt ember indigo quartz
    orion vega lyra sirius nova luna aurora comet polaris andromeda mercury venus mars jupiter saturn neptune pluto
    atlas apollo hermes athena artemis zeus hera juno janus titan helios minerva odin thor loki phoenix pegasus echo
    """)


def is_surely_a_person(text: str, start: int, end: int) -> bool:
    """Placed as in "ask …" or "… told me"."""
    return (
        word_before(text, start) in _INTRODUCING
        or word_after(text, end) in SPEAKING
        or bool(re.match(r", who\b| (?:at|on) (?:\+\d|0\d{3}|\S{1,40}@)", text[end : end + 50]))
        or bool(_INTRODUCING_PHRASE.search(text, max(0, start - 24), start))
    )


def is_a_thing(text: str, start: int, end: int) -> bool:
    name, before = text[start:end], word_before(text, start)
    is_possessive = text[end : end + 2] in ("'s", "’s")
    after = word_after(text, end + 2 * is_possessive)
    if is_surely_a_person(text, start, end):
        return False
    if name.lower() in _BORROWED or re.fullmatch(r"[A-Z][a-z]{3,}[A-Z]\w+", name):
        return True
    if _CREDITED_WORK.search(text, max(0, start - 16), start) or (before == "my" and name.islower()):
        return True
    if _DEFINED_AS_A_THING.match(text, end):
        return True
    if is_possessive:
        is_home = after in ("house", "place", "flat", "desk", "party", "suggestion")
        is_shop = after in _AFTER_A_SHOP
        is_signboard = after in THINGS and text[end + 3].isupper()
        return is_shop or is_signboard or (before in ("at", "st", "try") and not is_home)
    if before == "our" and name.istitle() and is_given_name(name):
        return after in THINGS
    return before in _BEFORE_A_THING or after in THINGS or (before in _BEFORE_A_PLACE and " " not in name)
