"""Finds personal clauses, and decides whether each is an aside to drop or the subject to hold for approval."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise

import numpy as np

from network.disclosure.clauses import Clause
from network.disclosure.cues import asks_for_secrecy, is_about_a_person, mentions_an_animal, sensitive_phrases
from network.disclosure.results import Cut
from network.disclosure.tagger import TOPICS, Tagged, gists
from network.disclosure.topics import Judgment, judge
from network.disclosure.words import EMPTY_ASKING, RELATIONS, content_words

CONFIDENCE = "something told in confidence"

# The tagger's chance from which a clause is worth the classifier's time.
WORTH_READING = 0.4
# A clause is personal when the classifier's score, and these weights times what they name, add up to PERSONAL.
# They come from a logistic regression on labelled clauses that are not among the examples.
PERSONAL = 2.9
FOR_LIKENESS = 2.5
FOR_THE_TAGGER = 0.7
FOR_A_TELLING_WORD = 0.6
FOR_A_PERSON = 0.45
# A clause this far short is still dropped where the message can spare it, but never holds one.
DOUBT = 0.2
# What holds a whole text: its score, and its cosine to some personal example.
AS_A_WHOLE = 0.65
LIKENESS_AS_A_WHOLE = 0.45
# The cosine from which the rest of a message is about the same thing as its personal clause.
SAME_SUBJECT = 0.4
SAME_REMARK = 0.6
FEWEST_USEFUL_WORDS = 2
PHRASES_PER_CLAUSE = 4

_THIRD_PERSON = re.compile(r"(?:and |but )?(?:he|she|they)\b", re.I)
_LEAD_IN = re.compile(r"\b(?:(?:i|we|my|our|the|a|also|and|with|for|is|was|am|have|had) )+\Z", re.I)


@dataclass(frozen=True)
class Asides:
    cuts: list[Cut]
    sensitive: bool


@dataclass(frozen=True)
class _Suspicion:
    """Words of a clause for the classifier to read, and the evidence that would make the clause personal."""

    clause: Clause
    words: str
    threshold: float

    def is_borne_out(self, judgment: Judgment, doubt: float) -> bool:
        return judgment.score + FOR_LIKENESS * judgment.likeness >= self.threshold - doubt


def find_seams(text: str, tagged: Tagged) -> Iterator[int]:
    """Where the tagger sees a personal remark start, and where it sees the text resume."""
    chances = tagged.chance_of(*TOPICS)
    for run in tagged.runs(chances, 0.4):
        if chances[run].max() >= 0.8:
            start, end = tagged.span(run)
            lead_in = _LEAD_IN.search(text, max(0, start - 30), start)
            yield from (lead_in.start() if lead_in else start, end + 1)


def find_asides(
    messages: Sequence[Sequence[Clause]], tagged: Sequence[Tagged], *, read_everything: bool
) -> list[Asides]:
    """Unless `read_everything`, the classifier reads only clauses that the tagger or a sensitive word points to."""
    suspicions = [list(_suspicions(*message, read_everything)) for message in zip(messages, tagged, strict=True)]
    suspects = [suspicion.words for group in suspicions for suspicion in group]
    judgments = dict(zip(suspects, judge(suspects), strict=True))
    results = []
    for clauses, words, group in zip(messages, tagged, suspicions, strict=True):
        doubtful, sure = (_personal_clauses(clauses, group, judgments, doubt) for doubt in (DOUBT, 0))
        doubtful = _spread(clauses, words, doubtful)
        asides = _decide(clauses, doubtful)
        results.append(_decide(clauses, sure) if asides.sensitive and sure != doubtful else asides)
    return results


def are_personal(texts: Sequence[str]) -> list[bool]:
    """A last look at whole texts, for a personal subject that no single clause gave away."""
    return [judgment.score >= AS_A_WHOLE and judgment.likeness >= LIKENESS_AS_A_WHOLE for judgment in judge(texts)]


def _suspicions(clauses: Sequence[Clause], tagged: Tagged, read_everything: bool) -> Iterator[_Suspicion]:
    personal_sentences = {clause.sentence for clause in clauses if is_about_a_person(clause.text)}
    is_about_an_animal = any(mentions_an_animal(clause.text) for clause in clauses)
    for clause in clauses:
        # "My aunt" tells nothing alone, whatever is said of her next.
        if RELATIONS.issuperset(content_words(clause.text)) and not any(sensitive_phrases(clause.text)):
            continue
        chances = np.sort(tagged.between(clause.start, clause.end).chance_of(*TOPICS))
        chance = float(chances[-3:].mean()) if len(chances) else 0
        has_person = clause.sentence in personal_sentences or (clause.is_dependent and not clause.opens_sentence)
        has_person &= not (is_about_an_animal and _THIRD_PERSON.match(clause.text))
        threshold = PERSONAL - FOR_THE_TAGGER * chance - FOR_A_PERSON * has_person
        phrases = list(islice(sensitive_phrases(clause.text), PHRASES_PER_CLAUSE))
        if telling := [phrase for phrase, is_telling in phrases if is_telling]:
            yield from (_Suspicion(clause, words, threshold - FOR_A_TELLING_WORD) for words in (clause.text, *telling))
        elif chance >= WORTH_READING or read_everything or (phrases and has_person):
            yield _Suspicion(clause, clause.text, threshold)


def _personal_clauses(
    clauses: Sequence[Clause], suspicions: Sequence[_Suspicion], judgments: dict[str, Judgment], doubt: float
) -> dict[Clause, str]:
    personal = {
        suspicion.clause: judgments[suspicion.words].kind
        for suspicion in suspicions
        if suspicion.is_borne_out(judgments[suspicion.words], doubt)
    }
    for index, clause in enumerate(clauses):
        if asks_for_secrecy(clause.text):
            for secret in (clause, *_told_in_confidence(clauses, index)):
                personal.setdefault(secret, CONFIDENCE)
    return personal


def _spread(clauses: Sequence[Clause], tagged: Tagged, personal: dict[Clause, str]) -> dict[Clause, str]:
    """Adds the neighbours that the tagger takes for parts of the same remark, however harmless each is alone."""
    spread = dict(personal)
    for first, second in (*pairwise(clauses), *pairwise(reversed(clauses))) if personal else ():
        is_described = second.start < first.start and first.text.startswith(("who ", "whose "))
        if first in spread and first.sentence == second.sentence and not second.asks and not is_described:
            chances = tagged.between(second.start, second.end).chance_of(*TOPICS)
            if len(chances) and chances.mean() >= SAME_REMARK:
                spread.setdefault(second, spread[first])
    return spread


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
    subjects = _subjects(clauses, personal, [clause for clause in clauses if clause not in dropped])
    if subjects:
        dropped = _with_dependents(clauses, {clause: kind for clause, kind in personal.items() if kind not in subjects})
    return Asides([Cut(clause.start, clause.end, kind) for clause, kind in dropped.items()], sensitive=bool(subjects))


def _subjects(clauses: Sequence[Clause], personal: dict[Clause, str], kept: Sequence[Clause]) -> set[str]:
    """The kinds of personal detail that the message cannot do without."""
    rest = " ".join(clause.text for clause in kept)
    useful_words = len([word for word in content_words(rest) if word not in EMPTY_ASKING])
    if useful_words < FEWEST_USEFUL_WORDS:
        return set(personal.values())
    rest_vector, whole_vector, *vectors = gists(
        [rest, " ".join(clause.text for clause in clauses), *(clause.text for clause in personal)]
    )
    return {
        kind
        for (clause, kind), vector in zip(personal.items(), vectors, strict=True)
        if clause.asks or vector @ rest_vector >= SAME_SUBJECT or vector @ whole_vector > rest_vector @ whole_vector
    }


def _with_dependents(clauses: Sequence[Clause], personal: dict[Clause, str]) -> dict[Clause, str]:
    """Adds the short clauses that mean nothing without a dropped one: "after the holiday", "sadly"."""
    dropped = dict(personal)
    for _, group in groupby(clauses, key=lambda clause: clause.sentence):
        sentence = list(group)
        for previous, clause in pairwise(sentence):
            if previous in dropped and _trails(clause, previous):
                dropped.setdefault(clause, dropped[previous])
        for clause, following in reversed(list(pairwise(sentence))):
            if following in dropped and _is_subject_of(clause, following):
                dropped.setdefault(clause, dropped[following])
        kinds = [dropped[clause] for clause in sentence if clause in dropped]
        if kinds and all(clause in dropped or _is_a_scrap(clause) for clause in sentence):
            dropped = dict.fromkeys(sentence, kinds[0]) | dropped
    return dropped


def _trails(clause: Clause, previous: Clause) -> bool:
    is_attached = clause.start - previous.end <= 1 or clause.text.startswith("which ")
    return clause.is_dependent and is_attached and not clause.asks and len(content_words(clause.text)) <= 3


def _is_subject_of(clause: Clause, following: Clause) -> bool:
    """As "our last lead" is of ", Jo, was let go"."""
    needs_a_subject = re.match(r"(?:is|was|has|had|got|are|were)\b|someone\Z|\Z", following.text, re.I)
    is_noun_phrase = re.match(r"(?:as |and |but )?(?:my|our|the|his|her|someone)\b|\Z", clause.text, re.I)
    return bool(needs_a_subject and is_noun_phrase) and len(content_words(clause.text)) <= 3


def _is_a_scrap(clause: Clause) -> bool:
    return not clause.asks and len(content_words(clause.text)) <= (2 if clause.is_dependent else 1)
