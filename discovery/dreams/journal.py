"""A user's dreams, newest first."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from discovery.dreams.models import Dream
from network.models import User
from network.projections.listing import containing

SHOWN_CODE = 4_000


@dataclass(frozen=True)
class DreamView:
    id: UUID
    date: datetime.date
    created_at: datetime.datetime
    summary: str
    language: str
    keywords: list[str]
    source_count: int
    artifact_id: UUID
    file_path: str
    code: str
    code_is_cut: bool


def journal(*, viewer: User, date: datetime.date | None = None, keyword: str = "") -> QuerySet[Dream]:
    dreams = viewer.dreams.filter(containing(keyword, "keywords", "summary", "language"))
    dreams = dreams.filter(date=date) if date else dreams
    return dreams.select_related("artifact").defer("vector", "search").order_by("-created_at")


def describe_dreams(dreams: Iterable[Dream]) -> list[DreamView]:
    return [
        DreamView(
            id=dream.pk,
            date=dream.date,
            created_at=dream.created_at,
            summary=dream.summary,
            language=dream.language,
            keywords=dream.keywords,
            source_count=len(dream.sources),
            artifact_id=dream.artifact_id,
            file_path=dream.artifact.path,
            code=dream.code[:SHOWN_CODE],
            code_is_cut=len(dream.code) > SHOWN_CODE,
        )
        for dream in dreams
    ]
