"""Searching one user's dreams by their words, their keywords and their meaning."""

from dataclasses import dataclass
from typing import Any

from django.contrib.postgres.search import SearchQuery, SearchRank
from django.db.models import F
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from discovery.dreams.journal import DreamView, describe_dreams, journal
from discovery.dreams.words import stem, terms, words
from network.encoder import ModelUnavailableError, encode, encoder_name
from network.models import User

WEIGHTS = {"text": 0.35, "keyword": 0.2, "meaning": 0.45}
# What PostgreSQL gives when every word of the query is once in the summary.
FULL_RANK = 0.6
NEAR_ENOUGH = 0.3
READ_OF_QUERY, QUERY_WORDS = 2_000, 40
EMBEDDED_AT_ONCE = 32


@dataclass(frozen=True)
class Recalled:
    dream: DreamView
    score: float
    match_type: str


def recall(*, user: User, query: str, limit: int) -> list[Recalled]:
    query = query[:READ_OF_QUERY].replace("\0", " ")
    # Only bare words reach PostgreSQL, so nothing in a query is an operator.
    wanted = [word for word in dict.fromkeys(words(query)) if word != "or"][:QUERY_WORDS]
    if not wanted or not user.dreams.exists():
        return []
    any_word = SearchQuery(" or ".join(wanted), config="english", search_type="websearch")
    ranks = user.dreams.filter(search=any_word).values_list("pk", SearchRank(F("search"), any_word))
    asked = set(terms(query))
    signals = {
        "text": {pk: min(1, rank / FULL_RANK) for pk, rank in ranks},
        "keyword": {
            pk: len(shared) / len(asked)
            for pk, keywords in user.dreams.values_list("pk", "keywords")
            if (shared := asked.intersection(map(stem, keywords)))
        },
        "meaning": _near_in_meaning(user, query),
    }
    scores = {
        pk: sum(WEIGHTS[name] * found.get(pk, 0) for name, found in signals.items())
        for pk in set().union(*signals.values())
    }
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:limit]
    results = []
    for dream in describe_dreams(journal(viewer=user).filter(pk__in=best)):
        ways = [name for name, found in signals.items() if dream.id in found]
        results.append(Recalled(dream, round(scores[dream.id], 3), ways[0] if len(ways) == 1 else "hybrid"))
    return sorted(results, key=lambda result: -result.score)


def embed_dreams(*, user: User) -> None:
    """Gives a vector to the newest dreams that have none from this encoder."""
    lacking = user.dreams.exclude(encoder=encoder_name()).order_by("-created_at")
    texts = dict(lacking.values_list("pk", "text")[:EMBEDDED_AT_ONCE])
    for pk, vector in zip(texts, encode(list(texts.values())), strict=True):
        user.dreams.filter(pk=pk).update(vector=vector, encoder=encoder_name())


def _near_in_meaning(user: User, query: str) -> dict[Any, float]:
    try:
        embed_dreams(user=user)
        vector = HalfVector(encode([query])[0])
    except ModelUnavailableError:
        return {}
    dreams = user.dreams.filter(encoder=encoder_name()).annotate(distance=MaxInnerProduct("vector", vector))
    return {pk: -distance for pk, distance in dreams.filter(distance__lte=-NEAR_ENOUGH).values_list("pk", "distance")}
