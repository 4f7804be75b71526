"""Absorbed context: the buffer that waits for a dream, and the archive behind it."""

from collections.abc import Collection
from dataclasses import dataclass
from math import ceil
from uuid import UUID

from django.conf import settings
from django.db.models import Count, Sum

from discovery.dreams.models import Entry
from network.mailboxes import acting_as
from network.models import User
from network.refusals import Conflict, Invalid
from network.texts import clean_line, clean_text

CHARACTERS_PER_TOKEN = 4
MAX_SOURCE = 1_000


@dataclass(frozen=True)
class Level:
    entries: int
    tokens: int


def buffer_level(*, user: User) -> Level:
    return Level(**user.absorbed.filter(archived=False).aggregate(entries=Count("pk"), tokens=Sum("tokens", default=0)))


def absorb(*, user: User, type: str, content: str, source: str = "") -> tuple[Entry, Level]:
    if type not in Entry.Type.values:
        raise Invalid(f"Choose one of {', '.join(Entry.Type.values)}.", field="type")
    text = clean_text(content, field="content", limit=settings.LUCID_MAX_ABSORBED)
    source = clean_line(source, field="source", limit=MAX_SOURCE, optional=True)
    tokens = ceil(len(content) / CHARACTERS_PER_TOKEN)
    with acting_as(user):
        before = buffer_level(user=user)
        if before.entries >= settings.LUCID_BUFFER_ENTRIES:
            raise Conflict(
                f"The buffer is full, at {before.entries:,} entries, so this was not absorbed. "
                "Call pulse until a dream comes, and store_dream to make room."
            )
        entry = Entry.objects.create(user=user, type=type, content=text, source=source, tokens=tokens)
    return entry, Level(before.entries + 1, before.tokens + tokens)


def archive_entries(*, user: User, ids: Collection[UUID]) -> None:
    user.absorbed.filter(pk__in=ids).update(archived=True)
    oldest = user.absorbed.filter(archived=True).order_by("-created_at")[settings.LUCID_ARCHIVE_ENTRIES :]
    Entry.objects.filter(pk__in=oldest.values("pk")).delete()


def forget_absorbed(*, user: User) -> None:
    with acting_as(user):
        user.absorbed.all().delete()
        user.pulses.all().delete()
        user.dismissed_themes.all().delete()
