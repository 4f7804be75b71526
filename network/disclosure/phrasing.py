"""Widens the cut of an identifier to the words that only served it, so that no "call me on" is left hanging."""

import re
from collections.abc import Sequence
from dataclasses import replace

from network.disclosure.clauses import Clause
from network.disclosure.credentials import CODE, KEY, LINK_SECRET, PASSWORD
from network.disclosure.names import NAME
from network.disclosure.results import Cut, cuts_within
from network.disclosure.sums import MONEY
from network.disclosure.terms import NEVER_SHARE
from network.disclosure.words import (
    COPULAS,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    WORD,
    content_words,
    word_after,
    word_before,
    word_set,
)

GAP = "[…]"

_CONTACTING = word_set("""
    call ring text txt sms phone tel mobile mob cell whatsapp signal fax contact reach dial email e mail message msg dm
    ping write drop line send give shout buzz find reachable feel free
    """)
_LABELS = _CONTACTING | word_set("""
    number no id ref reference code account card sort booking order password pw pin login user username key token
    address live born dob date birth birthday name named called landline number's ext extension ending details direct
    interested best regards wishes kind love signed ask quote use door gate wifi insta instagram telegram handle
    employee member staff membership customer policy passport confirmation needed need case helps matters questions
    work working employer company time anytime home
    """)
_LEADS_IN = _CONTACTING | PREPOSITIONS | word_set("me us him her them a or and just please pls you can born")


_LABELLED_MEANS = re.compile(
    r"\b(?:with|using|under|on) (?:(?:my|the|our) )?(?:\w+ )?(?:password|token|key|code|pin|number|ref|"
    r"reference|login) \Z",
    re.I,
)


def widen(text: str, clauses: Sequence[Clause], cuts: Sequence[Cut]) -> list[Cut]:
    """`cuts` are merged. The result holds them all, some of them inside wider ones."""
    widened = []
    for clause in clauses:
        inside = [cut for cut in cuts_within(cuts, clause.start, clause.end) if cut.kind != LINK_SECRET]
        if inside and _only_carries(text, clause, inside):
            widened.append(Cut(clause.start, clause.end, inside[0].kind))
        else:
            widened += [_widen_one(text, clause, cut) for cut in inside]
    return [*widened, *cuts]


def _only_carries(text: str, clause: Clause, cuts: Sequence[Cut]) -> bool:
    """Whether the clause is there just to give what is being cut: "my number is …", "thanks, …"."""
    edges = [clause.start, *(edge for cut in cuts for edge in (cut.start, cut.end)), clause.end]
    rest = " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    remaining = [word for word in content_words(rest) if word not in _LABELS]
    before = word_before(text, cuts[0].start)
    ends_clause = not content_words(text[cuts[-1].end : clause.end])
    states_it = ends_clause and (before in COPULAS or word_before(text, cuts[0].start - len(before) - 1) in COPULAS)
    if all(cut.kind in (NEVER_SHARE, NAME) for cut in cuts):
        is_needed = re.search(r"\b(?:ask|who)\b", rest, re.I) or re.match(
            r",? who\b", text[clause.end : clause.end + 6]
        )
        return not is_needed and (not remaining or (states_it and before in COPULAS and len(remaining) <= 1))
    if any(cut.kind in (PASSWORD, CODE, KEY, MONEY) for cut in cuts) and not clause.asks:
        return len(remaining) <= (5 if states_it else 3)
    return len(remaining) <= (4 if states_it else ends_clause)


def _widen_one(text: str, clause: Clause, cut: Cut) -> Cut:
    before, after = word_before(text, cut.start), word_after(text, cut.end)
    if cut.stand_in or cut.kind == NAME:
        return cut
    if cut.kind == NEVER_SHARE:
        return _widen_term(text, cut, before, after)
    start = cut.start
    if labelled := _LABELLED_MEANS.search(text, max(clause.start, cut.start - 40), cut.start):
        return replace(cut, start=labelled.start())
    if before in PREPOSITIONS | _CONTACTING | {"or", "and", "born"}:
        for word in reversed(list(WORD.finditer(text, clause.start, cut.start))):
            if word.group().lower() not in _LEADS_IN:
                break
            start = word.start()
        # In "sent them to …" the pronoun belongs to the verb before it.
        if pronoun := re.match(r"(?:me|us|him|her|them) ", text[start : cut.start]):
            start += pronoun.end()
        if word_before(text, start) in COPULAS:
            return replace(cut, stand_in=GAP)
        return replace(cut, start=start)
    return cut if before in _LABELS else replace(cut, stand_in=GAP)


def _widen_term(text: str, cut: Cut, before: str, after: str) -> Cut:
    ends_phrase = (after in FUNCTION_WORDS - COPULAS) or (
        not after and not re.match(r"\S\w", text[cut.end : cut.end + 2])
    )
    if before in PREPOSITIONS and ends_phrase:
        return replace(cut, start=len(text[: cut.start].rstrip()) - len(before))
    if before in DETERMINERS and after and after not in FUNCTION_WORDS:
        return cut
    return replace(cut, stand_in=GAP)
