"""Finds personal clauses, and decides whether each is an aside to drop or the subject to hold for approval."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise

from network.disclosure.clauses import Clause
from network.disclosure.cues import asks_for_secrecy, gives_a_circumstance, is_about_a_person, sensitive_phrases
from network.disclosure.results import Cut
from network.disclosure.topics import Judgment, judge
from network.disclosure.words import EMPTY_ASKING, content_words
from network.encoder import encode

CONFIDENCE = "something told in confidence"

# The classifier's score from which words are personal: where their sentence mentions a person, and where it does not.
WITH_TELLING_WORD = (0.3, 0.55)
WITH_SUGGESTIVE_WORD = (0.5, 0.7)
WITH_NO_CUE = (0.55, 0.7)
# A clause this far short of its threshold is still dropped where the message can spare it, but never holds one.
DOUBT = 0.12
AS_A_WHOLE = 0.65
# With no sensitive word to go by, a clause must also be this close to some personal example.
LIKENESS_WITH_NO_CUE = 0.45
# The cosine from which the rest of a message is about the same thing as its personal clause.
SAME_SUBJECT = 0.4
FEWEST_USEFUL_WORDS = 2
PHRASES_PER_CLAUSE = 4


@dataclass(frozen=True)
class Asides:
    cuts: list[Cut]
    sensitive: bool


@dataclass(frozen=True)
class _Suspicion:
    """Words of a clause for the classifier to read, and the score that would make the clause personal."""

    clause: Clause
    words: str
    threshold: float
    likeness: float = 0

    def is_borne_out(self, judgment: Judgment, doubt: float) -> bool:
        return judgment.score >= self.threshold - doubt and judgment.likeness >= self.likeness


def find_asides(messages: Sequence[Sequence[Clause]], *, read_everything: bool) -> list[Asides]:
    """Unless `read_everything`, the classifier reads only clauses with a person, a circumstance or a sensitive word."""
    suspicions = [list(_suspicions(clauses, read_everything)) for clauses in messages]
    suspects = [suspicion.words for group in suspicions for suspicion in group]
    judgments = dict(zip(suspects, judge(suspects), strict=True))
    results = []
    for clauses, group in zip(messages, suspicions, strict=True):
        asides = _decide(clauses, _personal_clauses(clauses, group, judgments, DOUBT))
        results.append(
            _decide(clauses, _personal_clauses(clauses, group, judgments, 0)) if asides.sensitive else asides
        )
    return results


def are_personal(texts: Sequence[str]) -> list[bool]:
    """A last look at whole texts, for a personal subject that no single clause gave away."""
    return [judgment.score >= AS_A_WHOLE and judgment.likeness >= LIKENESS_WITH_NO_CUE for judgment in judge(texts)]


def _suspicions(clauses: Sequence[Clause], read_everything: bool) -> Iterator[_Suspicion]:
    personal_sentences = {clause.sentence for clause in clauses if is_about_a_person(clause.text)}
    for clause in clauses:
        column = (
            0 if clause.sentence in personal_sentences or (clause.is_dependent and not clause.opens_sentence) else 1
        )
        thresholds = []
        for phrase, is_telling in islice(sensitive_phrases(clause.text), PHRASES_PER_CLAUSE):
            thresholds.append((WITH_TELLING_WORD if is_telling else WITH_SUGGESTIVE_WORD)[column])
            yield _Suspicion(clause, phrase, thresholds[-1] + (0 if is_telling else 0.1))
        if thresholds:
            yield _Suspicion(clause, clause.text, min(thresholds))
        elif content_words(clause.text) and (
            read_everything or is_about_a_person(clause.text) or gives_a_circumstance(clause.text)
        ):
            threshold = WITH_NO_CUE[0 if is_about_a_person(clause.text) else 1]
            yield _Suspicion(clause, clause.text, threshold, LIKENESS_WITH_NO_CUE)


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
    rest_vector, whole_vector, *vectors = encode(
        [rest, " ".join(clause.text for clause in clauses), *(clause.text for clause in personal)]
    )
    if judge([rest])[0].score >= WITH_NO_CUE[0]:
        return set(personal.values())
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
