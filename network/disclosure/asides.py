"""Finds personal clauses, and decides whether each is an aside to drop or the subject to hold for approval."""

from collections.abc import Sequence
from dataclasses import dataclass

from network.disclosure.clauses import Clause
from network.disclosure.cues import asks_for_secrecy, has_sensitive_word, is_about_a_person
from network.disclosure.results import Cut
from network.disclosure.topics import Judgment, judge
from network.disclosure.words import EMPTY_ASKING, content_words, plain_words
from network.encoder import encode

CONFIDENCE = "something told in confidence"

# The classifier's score from which a clause is personal, by (mentions a person, has a sensitive word).
THRESHOLDS = {(True, True): 0.33, (False, True): 0.5, (True, False): 0.62, (False, False): 0.75}
# The cosine from which the rest of a message is about the same thing as its personal clause.
SAME_SUBJECT = 0.4
FEWEST_USEFUL_WORDS = 2


@dataclass(frozen=True)
class Asides:
    cuts: list[Cut]
    sensitive: bool


def find_asides(messages: Sequence[Sequence[Clause]], *, read_everything: bool) -> list[Asides]:
    """Unless `read_everything`, the classifier reads only clauses with a person or a sensitive word in them."""
    suspects = [
        clause.text
        for clauses in messages
        for clause in clauses
        if content_words(clause.text)
        and (read_everything or is_about_a_person(clause.text) or has_sensitive_word(clause.text))
    ]
    judgments = dict(zip(suspects, judge(suspects), strict=True))
    return [_decide(clauses, _personal_clauses(clauses, judgments)) for clauses in messages]


def _personal_clauses(clauses: Sequence[Clause], judgments: dict[str, Judgment]) -> dict[Clause, str]:
    personal = {}
    for clause in clauses:
        judgment = judgments.get(clause.text)
        if judgment and judgment.score >= THRESHOLDS[is_about_a_person(clause.text), has_sensitive_word(clause.text)]:
            personal[clause] = judgment.kind
    for index, clause in enumerate(clauses):
        if asks_for_secrecy(clause.text):
            for secret in (clause, *_told_in_confidence(clauses, index)):
                personal.setdefault(secret, CONFIDENCE)
    return personal


def _told_in_confidence(clauses: Sequence[Clause], index: int) -> Sequence[Clause]:
    """A bare "between us" covers the clause that it opens, and a bare "not public yet" the one that it follows."""
    marker = clauses[index]
    if len(content_words(marker.text)) > 2:
        return []
    before, after = clauses[max(0, index - 1) : index], clauses[index + 1 : index + 2]
    opens_sentence = not before or before[0].sentence != marker.sentence or marker.text.lower().startswith("between")
    return after if after and opens_sentence and (after[0].sentence == marker.sentence or not before) else before


def _decide(clauses: Sequence[Clause], personal: dict[Clause, str]) -> Asides:
    if not personal:
        return Asides([], sensitive=False)
    dropped = _with_dependents(clauses, personal)
    subjects = _subjects(personal, rest=" ".join(clause.text for clause in clauses if clause not in dropped))
    if subjects:
        dropped = _with_dependents(clauses, {clause: kind for clause, kind in personal.items() if kind not in subjects})
    return Asides([Cut(clause.start, clause.end, kind) for clause, kind in dropped.items()], sensitive=bool(subjects))


def _subjects(personal: dict[Clause, str], rest: str) -> set[str]:
    """The kinds of personal detail that the message cannot do without."""
    if len([word for word in content_words(rest) if word not in EMPTY_ASKING]) < FEWEST_USEFUL_WORDS:
        return set(personal.values())
    vectors = encode([rest, *(clause.text for clause in personal)])
    return {
        kind
        for (clause, kind), vector in zip(personal.items(), vectors[1:], strict=True)
        if clause.asks or vector @ vectors[0] >= SAME_SUBJECT
    }


def _with_dependents(clauses: Sequence[Clause], personal: dict[Clause, str]) -> dict[Clause, str]:
    """Adds the short clauses that mean nothing without a dropped one: "after the holiday", "sadly"."""
    dropped = dict(personal)
    for previous, clause in zip(clauses, clauses[1:], strict=False):
        leans_on_it = previous in dropped and previous.sentence == clause.sentence and clause.is_dependent
        is_attached = clause.start - previous.end <= 1 or plain_words(clause.text)[0] == "which"
        if leans_on_it and is_attached and not clause.asks and len(content_words(clause.text)) <= 3:
            dropped.setdefault(clause, dropped[previous])
    for sentence, kind in {clause.sentence: kind for clause, kind in personal.items()}.items():
        left = [clause for clause in clauses if clause.sentence == sentence and clause not in dropped]
        if all(
            not clause.asks and len(content_words(clause.text)) <= (2 if clause.is_dependent else 1) for clause in left
        ):
            dropped |= dict.fromkeys(left, kind)
    return dropped
