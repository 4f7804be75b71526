"""An import's first piece: its file becomes entries, all or none, so a file past a limit adds nothing."""

import re
import unicodedata
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from network.decoding import storable
from network.imports.managing import go_on
from network.imports.models import Entry, Import
from network.imports.readers import read_file
from network.imports.readers.items import MIB, Item, Unreadable, WhichColumn
from network.imports.sources import find_source
from network.imports.uploads import opened_upload
from network.mailboxes import locked
from network.tokens import digest

ENTRIES_PER_INSERT = 200
ANSWER_WITHIN = timedelta(days=1)
_NULS_AND_COLOURS = re.compile(r"\0|\x1b\[[\d;]*+m")


def read_upload(batch: Import) -> None:
    try:
        with transaction.atomic():
            total = _store_entries(batch)
            source = find_source(batch)
            # Taken last, so that a large file does not hold up the user's mail.
            with locked(batch.user_id):
                if current := Import.objects.filter(pk=batch.pk, deleting=False).first():
                    current.stage, current.total, current.source = Import.Stage.ADDING, total, source
                    go_on(current)
                    return
            transaction.set_rollback(True)
    except WhichColumn as question:
        columns = [{"name": storable(name), "example": storable(text)} for name, text in question.examples.items()]
        with locked(batch.user_id):
            Import.objects.filter(pk=batch.pk, deleting=False).update(
                stage=Import.Stage.ASKING,
                columns=columns,
                problems=[storable(str(question))],
                due_at=timezone.now() + ANSWER_WITHIN,
            )
            # Each keeps its file, so their number needs a bound, but one that stops no new import.
            asking = Import.objects.filter(user=batch.user_id, stage=Import.Stage.ASKING, deleting=False)
            for old in asking.order_by("-due_at")[settings.LUCID_IMPORTS_AT_ONCE :]:
                _discard(old, "Too many files were waiting for a column, so this one was discarded. Upload it again.")
    except Unreadable as error:
        fail(batch, str(error))


def fail(batch: Import, problem: str) -> None:
    with locked(batch.user_id):
        if current := Import.objects.filter(pk=batch.pk).first():
            _discard(current, problem)


def _discard(batch: Import, problem: str) -> None:
    batch.chunks.all().delete()
    batch.entries.all().delete()
    batch.stage, batch.columns = Import.Stage.FAILED, []
    batch.problems.insert(0, problem)
    go_on(batch)


def _store_entries(batch: Import) -> int:
    entries: list[Entry] = []
    total = size = 0
    with opened_upload(batch) as file:
        for total, item in enumerate(read_file(file, name=batch.name, column=batch.column), 1):
            if total > settings.LUCID_MAX_IMPORT_ENTRIES:
                raise Unreadable(f"This has more than the limit of {total - 1:,} entries. Import it in parts.")
            entries.append(_entry(batch, total, item))
            size += len(item.text)
            if len(entries) == ENTRIES_PER_INSERT or size > MIB:
                Entry.objects.bulk_create(entries)
                entries, size = [], 0
    Entry.objects.bulk_create(entries)
    if not total:
        raise Unreadable("There are no notes in this file.")
    return total


def _entry(batch: Import, position: int, item: Item) -> Entry:
    title, text = _tidy(item.title), _tidy(item.text)
    return Entry(
        batch=batch,
        position=position,
        place=storable(item.place)[-200:],
        # With the user's id in them, digests find the user's own notes without a join.
        identity=item.identity and digest(f"{batch.user_id} {item.identity}"),
        digest=text and digest(" ".join([str(batch.user_id), *title.split(), *text.split()])),
        title=title,
        text=text,
        is_markdown=item.is_markdown,
        skip=item.skip,
        detail=storable(item.detail),
    )


def _tidy(text: str) -> str:
    text = storable(unicodedata.normalize("NFC", _NULS_AND_COLOURS.sub("", text))).replace("\xa0", " ")
    return "\n".join(line.rstrip() for line in text.split("\n")).strip()
