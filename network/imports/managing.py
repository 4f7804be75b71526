"""What a user does with an import. Whatever makes notes more private takes effect before it returns."""

import io
from datetime import timedelta
from typing import IO

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from network import offers, queue
from network.decoding import storable
from network.imports.models import Import, Note
from network.imports.uploads import check_size, store_upload
from network.mailboxes import Mailboxes, acting_as
from network.models import Delivery, Input, Offer, Sharing, User
from network.refusals import Conflict, Invalid, TooFast
from network.texts import clean_line, clean_sharing

# How long a task that was sent is waited for, before the sweep sends another.
PATIENCE = timedelta(seconds=30)


def own_import(*, viewer: User, import_id: object) -> Import:
    return get_object_or_404(Import, user=viewer, pk=import_id)


def start_import(
    *, user: User, file: IO[bytes], name: str, sharing: str = Sharing.ASK, column: str = "", keep_original: bool = False
) -> Import:
    size = file.seek(0, io.SEEK_END)
    check_size(size)
    if not size:
        raise Invalid("This file is empty.", field="file")
    name = clean_line(storable(name)[-255:], field="file", limit=255)
    batch = Import(user=user, name=name, source=name.lower(), keep_original=keep_original)
    batch.sharing, batch.column = clean_sharing(sharing), clean_line(column, field="column", optional=True)
    running = user.imports.filter(stage__in=[Import.Stage.READING, Import.Stage.ADDING])
    if running.count() >= settings.LUCID_IMPORTS_AT_ONCE:
        raise TooFast(f"The limit is {settings.LUCID_IMPORTS_AT_ONCE} running imports. Wait for one, or delete one.")
    file.seek(0)
    with transaction.atomic():
        batch.save()
        store_upload(batch, file)
        # Taken last, so that a large file does not hold up the user's mail.
        with acting_as(user):
            go_on(batch)
    return batch


def choose_column(*, batch: Import, column: str) -> Import:
    column = clean_line(column, field="column")
    with acting_as(batch.user):
        current = _current(batch)
        if current.stage != Import.Stage.ASKING:
            raise Conflict("This import is not waiting for a column. Upload the file again.", field="column")
        current.stage, current.column, current.columns, current.problems = Import.Stage.READING, column, [], []
        go_on(current)
    return current


def change_sharing(*, batch: Import, sharing: str) -> Import:
    """Only notes that come out of `never` follow in the background, because the agent has yet to read them."""
    sharing = clean_sharing(sharing)
    with acting_as(batch.user) as mailboxes:
        current = _current(batch)
        current.sharing = sharing
        notes = current.notes.exclude(pending=Note.Pending.ERASE)
        if sharing == Sharing.NEVER:
            stop_sharing(mailboxes, current, notes)
            notes.exclude(pending="").update(pending="")
        else:
            Input.objects.filter(pk__in=notes.values("input")).exclude(sharing=Sharing.NEVER).update(sharing=sharing)
            notes.filter(input__sharing=Sharing.NEVER).update(pending=Note.Pending.SHARE)
        if current.stage == Import.Stage.ASKING:
            current.save()
        else:
            go_on(current)
    return current


def delete_import(*, batch: Import) -> None:
    """Its notes stop being shared now, and are erased in the background."""
    with acting_as(batch.user) as mailboxes:
        if current := Import.objects.filter(pk=batch.pk).first():
            stop_sharing(mailboxes, current, current.notes.all())
            current.notes.update(pending=Note.Pending.ERASE)
            current.deleting = True
            go_on(current)


def stop_sharing(mailboxes: Mailboxes, batch: Import, notes: QuerySet[Note]) -> None:
    """What `edit_input` does for one input that becomes `never`, in a fixed number of queries."""
    inputs = notes.values("input")
    mailboxes.close(
        Delivery.objects.filter(event__subject__in=inputs), of=batch.user_id, outcome=Delivery.Outcome.SUPERSEDED
    )
    offers.withdraw(Offer.objects.filter(input__in=inputs, withdrawn=False))
    Input.objects.filter(pk__in=inputs).exclude(sharing=Sharing.NEVER).update(sharing=Sharing.NEVER)


def go_on(batch: Import) -> None:
    """Saves it, with its next piece on the way."""
    batch.due_at, batch.attempts = timezone.now() + PATIENCE, 0
    batch.save()
    queue.send_after_commit("imports.advance", str(batch.pk), queue=queue.BULK)


def _current(batch: Import) -> Import:
    if current := Import.objects.filter(pk=batch.pk, deleting=False).first():
        return current
    raise Conflict("This import has been deleted.")
