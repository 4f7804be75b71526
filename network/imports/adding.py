"""Turning an import's entries into inputs, a few at a time, under the user's mailbox lock."""

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet

from network.decoding import storable
from network.imports.managing import go_on, stop_sharing
from network.imports.markdown import readable_text, with_title
from network.imports.models import Entry, Import, Note, Skip
from network.inputs import add_input
from network.mailboxes import Mailboxes, acting_as
from network.models import Input, Sharing
from network.passages import short_sentence_bounds

ENTRIES_PER_PIECE = 50
CHARACTERS_PER_PIECE = 200_000
STRICTEST_FIRST = (Sharing.NEVER, Sharing.ASK, Sharing.AUTO)


def add_entries(batch: Import) -> None:
    piece = _next_piece(batch)
    with acting_as(batch.user) as mailboxes:
        current = Import.objects.select_related("user").filter(pk=batch.pk, deleting=False).first()
        if current and current.position == batch.position:
            for entry, parts in piece:
                _add(mailboxes, current, entry, parts)
                current.position = entry.position
            go_on(current)


def _next_piece(batch: Import) -> list[tuple[Entry, list[str]]]:
    piece, size = [], 0
    following = batch.entries.filter(position__gt=batch.position).order_by("position")
    for entry in following[:ENTRIES_PER_PIECE].iterator(chunk_size=10):
        render = readable_text if entry.is_markdown else with_title
        piece.append((entry, _parts(storable(render(entry.text, title=entry.title)))))
        if (size := size + len(entry.text)) > CHARACTERS_PER_PIECE:
            break
    return piece


def _parts(text: str) -> list[str]:
    """One, unless it is too long for an input."""
    limit = settings.LUCID_MAX_INPUT
    bounds = [(0, len(text))] if len(text) <= limit else []
    for start, end in () if bounds else short_sentence_bounds(text, limit):
        bounds.append((bounds.pop()[0] if bounds and end - bounds[-1][0] <= limit else start, end))
    return [text[start:end] for start, end in bounds if any(map(str.isalnum, text[start:end]))]


def _add(mailboxes: Mailboxes, batch: Import, entry: Entry, parts: list[str]) -> None:
    if entry.skip == Skip.PRIVATE and _retire(mailboxes, batch, _earlier(batch, entry)):
        batch.skip(entry.skip, place=entry.place, detail="now marked share: false, so its earlier copy was deleted")
    elif entry.skip or not parts:
        batch.skip(entry.skip or Skip.EMPTY, place=entry.place, detail=entry.detail)
    elif Note.objects.filter(digest=entry.digest).exclude(pending=Note.Pending.ERASE).exists():
        _take_over(mailboxes, batch, entry)
        batch.skip(Skip.UNCHANGED, place=entry.place)
    else:
        had = _retire(mailboxes, batch, _earlier(batch, entry))
        # Changing a note's words must not share it more widely than its owner had chosen.
        sharing = min([batch.sharing, *had], key=STRICTEST_FIRST.index)
        for text in parts:
            told, _ = add_input(mailboxes, user=batch.user, text=text, sharing=sharing, origin="import")
            Note.objects.create(input=told, batch=batch, identity=entry.identity, digest=entry.digest)
        batch.added += 1
        batch.replaced += bool(had)


def _take_over(mailboxes: Mailboxes, batch: Import, entry: Entry) -> None:
    """An unchanged note belongs to its source's newest import, with the stricter of the two sharings."""
    older = Note.objects.filter(digest=entry.digest, batch__source=batch.source, batch__created_at__lt=batch.created_at)
    if not (ids := list(older.exclude(pending=Note.Pending.ERASE).values_list("pk", flat=True))):
        return
    notes = Note.objects.filter(pk__in=ids)
    if batch.sharing == Sharing.NEVER:
        stop_sharing(mailboxes, batch, notes)
        notes.update(pending="")
    elif batch.sharing == Sharing.ASK:
        Input.objects.filter(pk__in=ids, sharing=Sharing.AUTO).update(sharing=Sharing.ASK)
    else:
        # One that is on its way from `never` to `ask` would otherwise arrive at `auto`.
        notes.exclude(batch__sharing=Sharing.AUTO).update(pending="")
    notes.update(batch=batch)


def _earlier(batch: Import, entry: Entry) -> QuerySet[Note]:
    """Its old selves, but not one whose words are still somewhere in this file."""
    if not entry.identity:
        return Note.objects.none()
    notes = Note.objects.filter(identity=entry.identity, batch__source=batch.source).exclude(batch=batch)
    return notes.exclude(pending=Note.Pending.ERASE).exclude(Exists(batch.entries.filter(digest=OuterRef("digest"))))


def _retire(mailboxes: Mailboxes, batch: Import, earlier: QuerySet[Note]) -> list[str]:
    """Returns the sharing that they had. This import's next pieces erase them."""
    had = dict(earlier.values_list("pk", "input__sharing"))
    if had:
        notes = Note.objects.filter(pk__in=had)
        stop_sharing(mailboxes, batch, notes)
        notes.update(batch=batch, pending=Note.Pending.ERASE)
    return list(had.values())
