"""The dream tools' results, in the shapes that docs/assistants.md promises."""

import datetime
import re
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.conf import settings

from discovery.dreams import buffer, pulses, shadow
from discovery.dreams.journal import describe_dreams
from discovery.dreams.journal import journal as dreams_of
from discovery.dreams.recall import recall as search_dreams
from lucid.mcp.catalogue import Absorb, Journal, Pulse, Recall, StoreDream
from lucid.mcp.server import METADATA
from network.models import Token
from network.refusals import Invalid


def absorb(token: Token, given: Absorb) -> dict[str, Any]:
    entry, level = buffer.absorb(user=token.user, type=given.type, content=given.content, source=given.source)
    return {"absorbed": True, "entry_id": entry.pk, "token_estimate": entry.tokens, "buffer": asdict(level)}


def pulse(token: Token, given: Pulse) -> dict[str, Any]:
    outcome = pulses.pulse(token=token)
    if isinstance(outcome, buffer.Level):
        thresholds = {"entry_threshold": settings.LUCID_DREAM_ENTRIES, "token_threshold": settings.LUCID_DREAM_TOKENS}
        return {"dream": False, "buffer": asdict(outcome) | thresholds}
    return {
        "dream": True,
        "prompt": outcome.prompt,
        "fragments": [asdict(fragment) for fragment in outcome.fragments],
        "themes": outcome.themes,
        "buffer_snapshot": outcome.entries,
    }


def store_dream(token: Token, given: StoreDream) -> dict[str, Any]:
    dream = shadow.store_dream(token=token, **given.model_dump())
    return {
        "stored": True,
        "dream_id": dream.pk,
        "file_path": dream.artifact.path,
        "keywords": dream.keywords,
        "source_count": len(dream.sources),
        METADATA: shadow.metadata(dream),
    }


def recall(token: Token, given: Recall) -> dict[str, Any]:
    results = search_dreams(user=token.user, query=given.query, limit=given.limit)
    return {"results": [asdict(result) for result in results], "query": given.query}


def journal(token: Token, given: Journal) -> dict[str, Any]:
    dreams = dreams_of(viewer=token.user, date=_day(given.date) if given.date else None, keyword=given.keyword)
    return {"dreams": [asdict(dream) for dream in describe_dreams(dreams[: given.limit])], "total": dreams.count()}


def _day(value: str) -> datetime.date:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        with suppress(ValueError):
            return datetime.date.fromisoformat(value)
    raise Invalid("Write a real day as YYYY-MM-DD, such as 2026-03-14.", field="date")
