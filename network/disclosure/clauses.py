"""Splits sentences into the smallest parts that can be left out while the rest still reads."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from network.disclosure.results import Cut, cuts_within
from network.disclosure.words import FUNCTION_WORDS, LINK, WORD, content_words, plain_words, word_set
from network.passages import short_sentence_bounds

# Bounds the models' work on text without punctuation.
LONGEST_SENTENCE = 400

_SUBJECT = (
    r"(?:i|i'?m|i'?ve|i'd|i'll|we|we're|we've|he|she|he's|she's|they|they're|it|it's|its|my|our|the|there|"
    r"there's|you|now|then)"
)
_ASKING = (
    r"(?:(?:does|has|can|is) any(?:one|body)|any(?:one|body) (?:know|got|have|had|here|else|tried|able|"
    r"recommend|\w{2,12}ed)|can (?:you|someone)|any (?:tips|ideas|advice|recs|recommendations)|looking for|"
    r"(?:where|how) (?:can|do))"
)
_BOUNDARY = re.compile(
    r"(?:[,;:](?!\S)|[,;](?=[a-z])|[()\[\]—，；]|(?<=\s)[-–]{1,2}(?=\s)|\.{2,}|…)"
    r"|(?<=\s)(?="
    r"(?!and (?:i|me) (?:are|were|both)\b)(?:because|cos|coz|cuz|bc|since|while|whilst|although|though|but|"
    r"when|whenever|after|before|during|despite|until|"
    r"unless|if|which|who|whose|due to|thanks to|owing to|following|ever since|even though|now that|given|seeing as|"
    r"so(?! (?:much|many|far|good|bad|long|tired|on)\b)|btw|plus|on (?:the|my|our) way|ahead of|in between|"
    rf"(?:and|as|or|where|once|now) (?:{_SUBJECT}|am|have|had|was|got|need|can't|cant|don't|would|want|a|an|am)|"
    r"(?:and |or |just |please |pls )?(?:call|text|ring|e-?mail|dm|ping|message|whatsapp|contact|reach) (?:me|us)|"
    r"and (?:[a-z]{3,12}ed|found|read|saw|got|bought|took|made|went|heard|met|has|is|can|needs?|wants?|"
    r"lives?|still|just)|"
    r"(?:on|in) my|"
    r"(?:for|with|from|about|between|at|to|over|through|around) (?:my|our|his|her)|"
    rf"{_ASKING})\b)",
    re.I,
)
_OWN_SUBJECT = re.compile(r"(?<=\s)(?:i|i'?m|i'?ve|i'd|i'll|we|we're|we've)\b", re.I)
_TAKES_A_CLAUSE = word_set("""
    and that what where how why than think thought know knew said say says told found hope guess sure realised heard can
    could do did should would will am have one ones thing things time place way something anything everything all
    """)
_DEPENDENT_OPENERS = word_set("""
    because cos coz cuz bc since while whilst although though when whenever after before during despite until unless
    if which who who's whos whose where due thanks owing following ever even given seeing as once on ahead in for with
    from about between at to over through around
    """)
_QUESTION = re.compile(
    r"^(?:(?:so|and|but|also|anyway) )?(?:(?:who|where|what|which|how|why|when)(?:'?s| (?:is|are|do|does|"
    r"did|can|should|"
    r"would|to|has|much|many|long))|(?:is|are|does|do|can|could|should|has|have|would) (?:i|we|you|it|"
    r"there)|need|want(?:ed)?|"
    r"any|seeking|iso)\b|\b(?:(?:^|(?<=does )|(?<=has )|(?<=can )|(?<=is )|(?<=if )|(?<=[.!,] ))any(?:one|"
    r"body)|can someone|(?:looking|searching|hunting) for|(?:i|we) (?:need|want)|"
    r"(?:would|'d) (?:love|like)|trying to find|wondering|recommendations?|advice|tips)\b",
    re.I,
)


@dataclass(frozen=True)
class Clause:
    """`text` is the clause without its identifiers, which would only distract the classifier."""

    start: int
    end: int
    text: str
    sentence: int
    opens_sentence: bool
    ends_question: bool

    @property
    def is_dependent(self) -> bool:
        """Whether it leans on another clause, as "after the move" and "who lives nearby" do."""
        return not _DEPENDENT_OPENERS.isdisjoint(plain_words(self.text)[:1])

    @property
    def asks(self) -> bool:
        if self.is_dependent:
            # "who has" asks at the start of a sentence, and describes in the middle of one.
            return (self.opens_sentence or self.ends_question) and is_asking(self.text)
        return self.ends_question or is_asking(self.text)


def is_asking(text: str) -> bool:
    return "?" in text or bool(_QUESTION.search(text.replace("’", "'")))


def split_clauses(text: str, whole: Sequence[Cut] = (), seams: Sequence[int] = ()) -> list[Clause]:
    """Clauses in order, without the punctuation between them. Links and the `whole` stretches are never split.

    `seams` are further places, at the start of a word, where one clause runs into the next with no sign of it.
    """
    view = LINK.sub(lambda link: "x" * len(kept := link[0].rstrip(".,;:!?)")) + link[0][len(kept) :], text)
    characters = list(view.replace("’", "'"))
    for cut in whole:
        characters[cut.start : cut.end] = "x" * (cut.end - cut.start)
    view = "".join(characters)
    clauses = []
    for sentence, (sentence_start, sentence_end) in enumerate(short_sentence_bounds(view, LONGEST_SENTENCE)):
        parts = _split_sentence(view, sentence_start, sentence_end)
        for start, end in (part for bounds in parts for part in _split_at_seams(view, *bounds, seams)):
            clauses.append(
                Clause(
                    start,
                    end,
                    _without(text, start, end, whole),
                    sentence,
                    start == sentence_start,
                    view[end : end + 1] == "?",
                )
            )
    return clauses


def _without(text: str, start: int, end: int, cuts: Sequence[Cut]) -> str:
    parts = []
    for cut in cuts_within(cuts, start, end):
        parts += [text[start : cut.start], cut.stand_in]
        start = cut.end
    return " ".join("".join([*parts, text[start:end]]).split())


def _split_sentence(view: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for boundary in _BOUNDARY.finditer(view, start, end):
        # "but | when I" and "does | anyone" are one opening, not two clauses.
        if boundary.group() or not _is_only_an_opening(view[start : boundary.start()]):
            yield from _split_at_subject(view, start, boundary.start())
            start = boundary.end()
    yield from _split_at_subject(view, start, end)


def _split_at_seams(view: str, start: int, end: int, seams: Sequence[int]) -> Iterator[tuple[int, int]]:
    """A seam near a clause's edge is taken to mean that edge."""
    for seam in seams[bisect_right(seams, start) : bisect_left(seams, end)]:
        sides = (view[start:seam], view[seam:end])
        if view[seam - 1] == " " and min(len(content_words(side)) for side in sides) >= 3:
            yield from _trim(view, start, seam)
            start = seam
    yield from _trim(view, start, end)


def _is_only_an_opening(text: str) -> bool:
    words = plain_words(text)
    return (len(words) < 2 and FUNCTION_WORDS.issuperset(words)) or words[-1] in (
        "does",
        "has",
        "can",
        "is",
        "ever",
        "even",
        "due",
        "thanks",
        "i'm",
        "im",
        "am",
        "looking",
    )


def _split_at_subject(view: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Finds the comma that was left out of "since the move I cycle"."""
    for subject in _OWN_SUBJECT.finditer(view, start, end):
        words = plain_words(view[start : subject.start()])
        if (
            len(words) >= 3
            and words[-1] not in _TAKES_A_CLAUSE | _DEPENDENT_OPENERS
            and (words[0] in _DEPENDENT_OPENERS or len(subject[0]) > 2 or subject[0].lower() == "im")
        ):
            yield from _trim(view, start, subject.start())
            start = subject.start()
    yield from _trim(view, start, end)


def _trim(view: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    part = view[start:end]
    if WORD.search(part):
        yield end - len(part.lstrip()), start + len(part.rstrip(" \t.!?。！？"))
