"""What a text implies about a subject that it does not name, as a bebop quartet implies jazz."""

from statistics import fmean

from agents.brains.local.kinds import has_sibling, kinds_named, phrases
from agents.brains.local.mentions import denies
from agents.brains.local.words import key_words, names
from network.disclosure.vocabulary import is_rare_word
from network.encoder.entailment import bearings

# To silence a good reply is worse than to let a poor one through, so ruling out takes more than letting in.
SURE = 0.7
PLAUSIBLE = 0.1
CONTRADICTION_WEIGHT = 0.5


def surely_is(text: str, subject: str) -> bool:
    # For a listed kind the list knows better: the model takes salmon for meat.
    if kinds_named(subject) or not _is_open(text, subject):
        return False
    # It also finds a word that it does not know, such as a misspelt one, in any text.
    if any(map(is_rare_word, key_words(subject))):
        return False
    return fmean(one.supports for one in bearings(text, [f"It is {subject}.", f"There is {subject}."])) > SURE


def may_be(text: str, subject: str, *, interest: str) -> bool:
    if not _is_open(text, subject) or has_sibling(subject, phrases(text) - phrases(interest)):
        return False
    found = bearings(text, [f"There is {subject}.", subject])
    return fmean(one.supports - CONTRADICTION_WEIGHT * one.contradicts for one in found) > PLAUSIBLE


def _is_open(text: str, subject: str) -> bool:
    """A name is either there or not, and a denial settles the matter."""
    return not names(f"of {subject}") and not denies(text, subject)
