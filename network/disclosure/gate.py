"""The order in which the gate works."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from django.conf import settings

from network.disclosure.asides import are_personal, find_asides, find_seams
from network.disclosure.author import find_employer, find_own_name
from network.disclosure.clauses import Clause, split_clauses
from network.disclosure.identifiers import find_identifiers
from network.disclosure.names import find_names
from network.disclosure.phrasing import GAP, widen
from network.disclosure.results import Cut, Minimised, Removal, cuts_within, merge_cuts
from network.disclosure.rewriting import apply_cuts, fit_length
from network.disclosure.tagged_details import find_tagged_details
from network.disclosure.tagger import Tagged, tag
from network.disclosure.terms import find_terms
from network.disclosure.words import content_words

Purpose = Literal["request", "offer", "direct"]


def minimise(
    texts: Sequence[str], *, purpose: Purpose, never_share: Sequence[str] = (), own_name: str = ""
) -> list[Minimised]:
    """What may leave of each of one author's texts."""
    hides_own_name = purpose != "offer" or not settings.LUCID_ALLOW_NAMES
    tagged = tag(texts)
    names: list[list[Cut]] = [[] for _ in texts] if settings.LUCID_ALLOW_NAMES else find_names(texts, tagged)
    details = [
        _find_details(text, words, found, never_share, own_name if hides_own_name else "")
        for text, words, found in zip(texts, tagged, names, strict=True)
    ]
    clauses = [
        split_clauses(text, cuts, list(find_seams(text, words)))
        for text, words, cuts in zip(texts, tagged, details, strict=True)
    ]
    widened = [merge_cuts(widen(*message)) for message in zip(texts, clauses, details, strict=True)]
    surviving = [_surviving(*message) for message in zip(clauses, widened, strict=True)]
    # To ask about a subject is to tell something of oneself, with or without an "I".
    asides = find_asides(surviving, tagged, read_everything=purpose != "offer")
    drafts = [
        _finish(text, [*found.cuts, *cuts], never_share, sensitive=found.sensitive)
        for text, cuts, found in zip(texts, widened, asides, strict=True)
    ]
    # Matching encodes these same texts next, and finds their vectors remembered.
    are_held = are_personal([draft.text for draft in drafts])
    return [
        replace(draft, sensitive=True) if is_held and draft.text else draft
        for draft, is_held in zip(drafts, are_held, strict=True)
    ]


def _surviving(clauses: Sequence[Clause], cuts: Sequence[Cut]) -> list[Clause]:
    """A clause that has gone with its identifier must not count as what the message is about."""
    return [
        clause
        for clause in clauses
        if not any(
            cut.start <= clause.start and clause.end <= cut.end for cut in cuts_within(cuts, clause.start, clause.end)
        )
    ]


def _find_details(
    text: str, tagged: Tagged, names: Sequence[Cut], never_share: Sequence[str], own_name: str
) -> list[Cut]:
    identifiers = find_identifiers(text)
    return merge_cuts(
        [
            *identifiers,
            *find_tagged_details(text, tagged, identifiers),
            *find_terms(text, never_share),
            *find_employer(text),
            *find_own_name(text, own_name),
            *names,
        ]
    )


def strike_terms(text: str, terms: Sequence[str]) -> Minimised:
    """Remove never-share terms and nothing else. No model runs."""
    cuts = merge_cuts(find_terms(text, terms))
    if not cuts:
        return Minimised(text, (), sensitive=False)
    return _finish(text, widen(text, split_clauses(text, cuts), cuts), terms, sensitive=False)


def _finish(text: str, cuts: Sequence[Cut], terms: Sequence[str], *, sensitive: bool) -> Minimised:
    cuts = fit_length(text, merge_cuts(cuts), settings.LUCID_MAX_MESSAGE)
    remaining = apply_cuts(text, cuts)
    # Closing a gap can bring the words of a term together.
    for cut in reversed(merge_cuts(find_terms(remaining, terms))):
        remaining = remaining[: cut.start] + GAP + remaining[cut.end :]
    remaining = remaining[: settings.LUCID_MAX_MESSAGE]
    if cuts and not content_words(remaining):
        remaining = ""
    removed = tuple(Removal(text[cut.start : cut.end], cut.kind) for cut in cuts)
    return Minimised(remaining, removed, sensitive and bool(remaining))
