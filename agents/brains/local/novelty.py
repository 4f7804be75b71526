"""Whether a source only says again what a finding has said (R18)."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agents.brains.local import facts
from agents.brains.local.asking import asking_share
from agents.brains.local.relevance import without
from agents.brains.local.words import COMMON, names, negated_terms, terms
from agents.brains.materials import Passage, Source, Vector
from network.passages import split_sentences

SAME = 0.72
RELATED = 0.6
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
_LINK = re.compile(r"https?://\S+[\w/]")


@dataclass(frozen=True)
class Novelty:
    restates: Passage | None = None  # the closest finding to which the source adds nothing
    announces_change: bool = False  # says outright that a finding no longer holds


def compare(source: Source, findings: Sequence[Passage], request: Passage) -> Novelty:
    ranked = sorted(((_likeness(source, finding, request), finding) for finding in findings), key=lambda pair: -pair[0])
    changed = False
    for likeness, finding in ranked:
        new, old = source.text.replace("’", "'"), finding.text.replace("’", "'")
        if likeness < RELATED or _names_another(new, old, request.text) or asking_share(new) > asking_share(old) + 0.5:
            continue
        if _CHANGE.search(new) and not _CHANGE.search(old):
            changed = True
        elif likeness >= SAME and not _contradicts(new, old) and not _adds(new, old):
            return Novelty(restates=finding)
    return Novelty(announces_change=changed)


def _likeness(source: Source, finding: Passage, request: Passage) -> float:
    """Any two answers share the request's subject, so only what they share beyond it counts."""
    if source.text.casefold().split() == finding.text.casefold().split():
        return 1 + SHARED_TERMS_WEIGHT
    new, old = (terms(text) - terms(request.text) for text in (source.text, finding.text))
    shared = len(new & old) / max(min(len(new), len(old)), 5)
    return _cosine_beyond(source.vector, finding.vector, request.vector) + SHARED_TERMS_WEIGHT * shared


def _cosine_beyond(first: Vector, second: Vector, subject: Vector) -> float:
    return float(without(first, subject) @ without(second, subject))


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
    if (_figures(new)["money"] and not _figures(old)) or (facts.days(new) and not facts.days(old)):
        return True
    known = terms(old)
    sentences = split_sentences(new)
    if any(_ADDITION.search(sentence) and len(terms(sentence) - known) >= 2 for sentence in sentences):
        return True
    # A paraphrase changes the words throughout. Keeping the old words and bringing several more says more.
    kept = len(known & terms(new)) / max(len(known), 1)
    return kept >= REPEATED_SHARE and any(len(terms(part) - known) >= ADDED_SENTENCE_TERMS for part in sentences)


def _figures(text: str) -> defaultdict[str, set[float]]:
    figures = defaultdict(set)
    for amount in facts.amounts(text):
        measure = "" if amount.measure in COMMON or amount.measure == "clock" else amount.measure
        if measure or amount.value != 1:  # "one" is as often a pronoun
            figures[measure].add(amount.value)
    return figures
