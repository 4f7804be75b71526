"""Whether a source only says again what a finding has said (R18)."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agents.brains.local import facts
from agents.brains.local.asking import asking_share
from agents.brains.local.relevance import without
from agents.brains.local.words import COMMON, key_words, names, negated_terms, stem, terms
from agents.brains.materials import Passage, Source, Vector
from network.passages import split_sentences

SAME = 0.72
RELATED = 0.6
RELATED_BY_NAME = 0.4
SHARED_TERMS_WEIGHT = 1.2
ADDED_SENTENCE_TERMS = 4
REPEATED_SHARE = 0.7
_CHANGE = re.compile(
    r"""\b(?:no\ longer|any\ ?more|correction|cancell?ed|postponed|rescheduled|discontinued|withdrawn|sold\ out
    |(?:has|have|'s|'ve|is|are)\ (?:now\ |just\ |since\ )?(?:moved|moving|changed|closed|closing|shut|ended|gone)
    |stopped\ (?:selling|doing|making|running|taking|offering|baking|stocking)
    |(?:did|does)(?:n't|\ not)\ (?:work|help|fix)|now\ full|fully\ booked|turn(?:s|ed)\ out\ to\ be\ wrong)\b
    |^update\b""",
    re.IGNORECASE | re.VERBOSE,
)
_ADDITION = re.compile(
    r"\b(?:(?:they|it|she|he|can|now|is|are|has) also|also (?:\w+s|worth|note)|in addition|as well as|what's more)\b",
    re.IGNORECASE,
)
_STREETS = terms("road street lane avenue square")
# "A weekend" and "daily" are as often turns of phrase.
_NAMED_DAYS = terms(" ".join(facts.WEEKDAYS + facts.WEEKEND))
_OPENING_NAME = re.compile(r"^[A-Z]\w+(?= (?:is|has|can|does|also|no\b))")
_LINK = re.compile(r"https?://\S+[\w/]")


@dataclass(frozen=True)
class Novelty:
    restates: Passage | None = None  # the closest finding to which the source adds nothing
    announces_change: bool = False  # says outright that a finding no longer holds
    extends: bool = False  # says outright that there is more to what a finding tells of


def compare(source: Source, findings: Sequence[Passage], request: Passage) -> Novelty:
    ranked = sorted(((_likeness(source, finding, request), finding) for finding in findings), key=lambda pair: -pair[0])
    changed = extends = False
    for likeness, finding in ranked:
        new, old = source.text.replace("’", "'"), finding.text.replace("’", "'")
        related = likeness >= (RELATED_BY_NAME if _capitalised(new) & _capitalised(old) else RELATED)
        if not related or _names_another(new, old, request.text) or asking_share(new) > asking_share(old) + 0.5:
            continue
        if _CHANGE.search(new) and not _CHANGE.search(old):
            changed = True
        elif likeness >= SAME and not _contradicts(new, old) and not _adds(new, old):
            return Novelty(restates=finding)
        elif _ADDITION.search(new):
            extends = True
    return Novelty(announces_change=changed, extends=extends)


def follows_up(text: str) -> bool:
    """Whether the wording changes or adds to what was said of a named place or product."""
    plain = text.replace("’", "'")
    if not (_CHANGE.search(plain) or _ADDITION.search(plain)):
        return False
    return bool(names(plain) - _NAMED_DAYS or terms(" ".join(_OPENING_NAME.findall(plain))))


def _likeness(source: Source, finding: Passage, request: Passage) -> float:
    """Any two answers share the request's subject, so only what they share beyond it counts."""
    if source.text.casefold().split() == finding.text.casefold().split():
        return 1 + SHARED_TERMS_WEIGHT
    new, old = (terms(text) - terms(request.text) for text in (source.text, finding.text))
    shared = len(new & old) / max(min(len(new), len(old)), 5)
    return _cosine_beyond(source.vector, finding.vector, request.vector) + SHARED_TERMS_WEIGHT * shared


def _cosine_beyond(first: Vector, second: Vector, subject: Vector) -> float:
    return float(without(first, subject) @ without(second, subject))


def _capitalised(text: str) -> set[str]:
    """Unlike `names`, this takes in a sentence's first word, which is where a follow-up puts its subject."""
    return terms(" ".join(re.findall(r"\b[A-Z]\w+", text))) - _NAMED_DAYS - _STREETS


def _names_another(new: str, old: str, request: str) -> bool:
    """Two shops, or two releases, can be described in almost the same words."""
    new_names, old_names = (names(text) - terms(request) for text in (new, old))
    only_new, only_old = new_names - terms(old), old_names - terms(new)
    return bool(only_new and only_old) and len(only_new | only_old) > len((new_names & old_names) - _STREETS)


def _contradicts(new: str, old: str) -> bool:
    denied, denied_before = negated_terms(new), negated_terms(old)
    if denied & (terms(old) - denied_before) or denied_before & (terms(new) - denied):
        return True
    readers: tuple[Callable[[str], set[str]], ...] = (facts.days, facts.hours, facts.months)
    if any(read(old) and read(new) - read(old) for read in readers):
        return True
    now, before = _figures(new), _figures(old)
    said, said_before = (set[float]().union(*figures.values()) for figures in (now, before))
    return any(values - said_before and before[measure] - said for measure, values in now.items())


def _adds(new: str, old: str) -> bool:
    if set(_LINK.findall(new)) - set(_LINK.findall(old)):
        return True
    if (_figures(new)["money"] and not _figures(old)) or (terms(new) & _NAMED_DAYS and not facts.days(old)):
        return True
    known = terms(old)
    # Figures have been compared as figures, so spelling one out brings no new term.
    spelled = {stem(word) for word in key_words(new) if any(facts.amounts(word))}
    sentences = split_sentences(new)
    if any(_ADDITION.search(sentence) and len(terms(sentence) - known) >= 2 for sentence in sentences):
        return True
    # A paraphrase changes the words throughout. Keeping the old words and bringing several more says more.
    kept = len(known & terms(new)) / max(len(known), 1)
    longer = len(sentences) > 1 or len(terms(new) - spelled) > len(known) + 1
    brought = max((len(terms(sentence) - known - spelled) for sentence in sentences), default=0)
    return kept >= REPEATED_SHARE and longer and brought >= ADDED_SENTENCE_TERMS


def _figures(text: str) -> defaultdict[str, set[float]]:
    figures = defaultdict(set)
    for amount in facts.amounts(text):
        measure = "" if amount.measure in COMMON or amount.measure == "clock" else amount.measure
        if measure or amount.value != 1:  # "one" is as often a pronoun
            figures[measure].add(amount.value)
    return figures
