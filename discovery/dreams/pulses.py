"""Deciding whether to dream, composing the prompt, and finding the pulse again when its dream comes back."""

import random
import secrets
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from string import Template
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Left
from django.utils import timezone

from discovery.dreams.buffer import Level, buffer_level
from discovery.dreams.fragments import PULSE_MARK, WARNING, Fragment, fragment, lay_out
from discovery.dreams.models import Entry, Pulse
from discovery.dreams.words import terms, words
from discovery.models import Finding
from network.mailboxes import acting_as
from network.models import Token, User

MOST_ENTRIES = 200
# Characters: what the buffer's fragments share between them, and the most that any one fragment gets.
ROOM, LONGEST = 20_000, 1_000
FROM_ARCHIVE, FROM_DREAMS, FROM_FINDINGS, RECENT_FINDINGS = 4, 2, 3, 30
THEMES = 8
KEPT_PULSES = 100
UNMARKED_WITHIN = timedelta(hours=1)

_PROMPT = Template((Path(__file__).parent / "prompts" / "dream.md").read_text())


@dataclass(frozen=True)
class Dreaming:
    prompt: str
    fragments: list[Fragment]
    themes: list[str]
    entries: int


def pulse(*, token: Token) -> Dreaming | Level:
    """A prompt, or else how full the buffer is. Nothing leaves the buffer here."""
    user = token.user
    with acting_as(user):
        level = buffer_level(user=user)
        possible = level.entries >= settings.LUCID_DREAM_ENTRIES or level.tokens >= settings.LUCID_DREAM_TOKENS
        if not possible or random.random() >= settings.LUCID_DREAM_PROBABILITY:
            return level
        buffered = user.absorbed.filter(archived=False).order_by("created_at")[:MOST_ENTRIES]
        fresh = _entries(buffered, "buffer", length=_share(level.entries))
        drawn = fresh | _older(user) | _ambient(user)
        sources = [{"source": one.source, "type": one.type, "id": str(pk)} for pk, one in drawn.items()]
        made = user.pulses.create(token=token, mark=secrets.token_hex(6), entries=list(fresh), sources=sources)
        Pulse.objects.filter(pk__in=user.pulses.order_by("-pk")[KEPT_PULSES:].values("pk")).delete()
    fragments = random.sample(list(drawn.values()), len(drawn))
    themes = _themes(list(drawn.values()))
    prompt = _PROMPT.substitute(
        mark=f"lucid-pulse-{made.mark}",
        warning=WARNING,
        themes=", ".join(themes) or "none stands out",
        fragments=lay_out(fragments),
    )
    return Dreaming(prompt, fragments, themes, len(fresh))


def marked_pulse(*, user: User, prompt: str) -> Pulse | None:
    mark = PULSE_MARK.search(prompt)
    return user.pulses.filter(mark=mark[1].lower()).first() if mark else None


def find_pulse(*, token: Token, prompt: str) -> Pulse | None:
    """The one that the prompt names. Failing a mark, the recent one that it quotes, or else this assistant's last."""
    if PULSE_MARK.search(prompt):
        return marked_pulse(user=token.user, prompt=prompt)
    recent = token.user.pulses.filter(token=token, created_at__gt=timezone.now() - UNMARKED_WITHIN)
    pulses = list(recent.order_by("-pk"))
    if not pulses:
        return None
    entries = token.user.absorbed.filter(pk__in={pk for one in pulses for pk in one.entries})
    openings = entries.values_list("pk", Left("content", _share(MOST_ENTRIES)))
    said, quoted = {pk: set(words(opening)) for pk, opening in openings}, set(words(prompt))

    def fit(one: Pulse) -> tuple[int, bool]:
        """Its words that the prompt has, less those that it lacks. Of equals, one that still awaits its dream."""
        own = {word for pk in one.entries for word in said.get(pk, ())}
        return max(0, len(own & quoted) - len(own - quoted)), not one.dreamt

    best = max(pulses, key=fit)
    if fit(best)[0]:
        return best
    return None if pulses[0].dreamt else pulses[0]


def _share(entries: int) -> int:
    return min(LONGEST, ROOM // min(entries, MOST_ENTRIES))


def _entries(entries: QuerySet[Entry], source: str, *, length: int) -> dict[UUID, Fragment]:
    rows = entries.values_list("pk", "type", Left("content", length + 1))
    return {pk: fragment(source, type, opening, length=length) for pk, type, opening in rows}


def _older(user: User) -> dict[UUID, Fragment]:
    archived = user.absorbed.filter(archived=True).order_by("?").values("pk")[:FROM_ARCHIVE]
    dreams = user.dreams.order_by("?").values_list("pk", "summary")[:FROM_DREAMS]
    older = _entries(Entry.objects.filter(pk__in=archived), "archive", length=LONGEST)
    return older | {pk: fragment("archive", "dream", summary, length=LONGEST) for pk, summary in dreams}


def _ambient(user: User) -> dict[UUID, Fragment]:
    wanted = user.findings.exclude(state=Finding.State.DISMISSED).exclude(verdict=Finding.Verdict.NOT_USEFUL)
    recent = list(wanted.order_by("-created_at").values_list("pk", "text")[:RECENT_FINDINGS])
    chosen = random.sample(recent, min(FROM_FINDINGS, len(recent)))
    return {pk: fragment("ambient", "finding", text, length=LONGEST, by_others=True) for pk, text in chosen}


def _themes(fragments: list[Fragment]) -> list[str]:
    """The words in most fragments. Only the buffer can propose one, so no peer writes outside their tag."""
    found = [(one.source, terms(one.text)) for one in fragments]
    spelling = {term: word for source, own in reversed(found) if source == "buffer" for term, word in own.items()}
    counts = Counter(term for _, own in found for term in own if term in spelling).most_common(THEMES)
    shared = [term for term, count in counts if count > 1]
    return [spelling[term] for term in shared or dict(counts)]
