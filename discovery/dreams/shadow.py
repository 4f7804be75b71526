"""Storing and deleting dreams. Their files are the shadow codebase, which is kept and never run."""

import hashlib
import json
import re
from contextlib import suppress
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.postgres.search import SearchVector
from django.db.models import Value
from django.shortcuts import get_object_or_404
from django.utils import timezone

from discovery.artifacts.files import erase_artifacts, save_artifact
from discovery.dreams.buffer import archive_entries
from discovery.dreams.models import Dream, Pulse
from discovery.dreams.pulses import find_pulse, marked_pulse
from discovery.dreams.recall import embed_dreams
from discovery.dreams.words import leading_words, telling_words, words
from network.encoder import ModelUnavailableError
from network.mailboxes import acting_as
from network.models import Token, User
from network.refusals import Invalid
from network.texts import clean_line, clean_text

MAX_SUMMARY = 2_000
KEYWORDS = 12
WHY = "Store a dream"
_EXTENSION = re.compile(r"\.?([A-Za-z0-9+_-]{1,16}(?:\.[A-Za-z0-9+_-]{1,16})?)")


def own_dream(*, viewer: User, dream_id: object) -> Dream:
    return get_object_or_404(Dream.objects.select_related("artifact"), user=viewer, pk=dream_id)


def store_dream(*, token: Token, code: str, extension: str, language: str, summary: str, prompt: str) -> Dream:
    """The prompt only leads to the pulse. It is not kept, because it quotes findings that may later be deleted."""
    user, extension = token.user, _clean_extension(extension)
    trimmed = clean_text(code, field="code", limit=settings.LUCID_MAX_DREAM)
    language, summary = clean_line(language, field="language"), clean_text(summary, field="summary", limit=MAX_SUMMARY)
    digest = hashlib.sha256(json.dumps([trimmed, extension, summary]).encode()).hexdigest()
    dream = _compose(user, code=code, language=language, summary=summary, digest=digest)
    with acting_as(user):
        if earlier := user.dreams.select_related("artifact").filter(digest=digest).first():
            # A repeated call must not be taken for the answer to some later pulse that it does not name.
            _finish(marked_pulse(user=user, prompt=prompt))
            return earlier
        pulse = find_pulse(token=token, prompt=prompt)
        dream.sources = _provenance(pulse) if pulse else []
        folder = f"shadow/{dream.date}/{dream.pk}"
        dream.artifact = save_artifact(user=user, path=f"{folder}/dream.{extension}", content=code.encode(), why=WHY)
        save_artifact(user=user, path=f"{folder}/metadata.json", content=metadata(dream).encode(), why=WHY)
        dream.save()
        _finish(pulse)
    with suppress(ModelUnavailableError):  # The next recall tries again.
        embed_dreams(user=user)
    return dream


def delete_dream(*, dream: Dream) -> None:
    folder = dream.artifact.path.rpartition("/")[0]
    paths = [dream.artifact.path, f"{folder}/metadata.json"]
    with acting_as(dream.user):
        erase_artifacts(user=dream.user, artifacts=dream.user.artifacts.filter(path__in=paths))


def metadata(dream: Dream) -> str:
    described = {
        "id": str(dream.pk),
        "created_at": dream.created_at.isoformat(),
        "language": dream.language,
        "summary": dream.summary,
        "keywords": dream.keywords,
        "provenance": [dict(sorted(source.items())) for source in dream.sources],
    }
    return json.dumps(described, ensure_ascii=False, indent=2) + "\n"


def _compose(user: User, *, code: str, language: str, summary: str, digest: str) -> Dream:
    # A word of the summary counts for three of the code's.
    keywords = leading_words(telling_words(summary) * 3 + telling_words(code), most=KEYWORDS)
    now = timezone.now()
    return Dream(
        user=user,
        digest=digest,
        code=code,
        language=language,
        summary=summary,
        keywords=keywords,
        search=_searchable(f"{summary} {language}", "A") + _searchable(code, "B"),
        text=f"{summary}\n{', '.join(keywords)}",
        date=now.astimezone(ZoneInfo(user.time_zone)).date(),
        created_at=now,
    )


def _searchable(text: str, weight: str) -> SearchVector:
    """Split first, or PostgreSQL would take `cache.evict` for a host's name and `<Row>` for markup."""
    return SearchVector(Value(" ".join(words(text))), config="english", weight=weight)


def _provenance(pulse: Pulse) -> list[dict[str, Any]]:
    named = pulse.user.absorbed.filter(pk__in=[source["id"] for source in pulse.sources]).exclude(source="")
    places = {str(pk): {"from": place} for pk, place in named.values_list("pk", "source")}
    return [source | places.get(source["id"], {}) for source in pulse.sources]


def _finish(pulse: Pulse | None) -> None:
    if pulse and not pulse.dreamt:
        archive_entries(user=pulse.user, ids=pulse.entries)
        pulse.dreamt = True
        pulse.save(update_fields=["dreamt"])


def _clean_extension(extension: str) -> str:
    if match := _EXTENSION.fullmatch(extension.strip()):
        return match[1]
    raise Invalid("Give only a file extension, such as py or ts: up to 16 letters and digits.", field="extension")
