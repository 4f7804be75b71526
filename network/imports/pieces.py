"""Picks an import's next piece of work from what PostgreSQL says, so any worker can go on where another died."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import UUID

from django.db import connection
from django.db.models import F, Q
from django.utils import timezone

from network import queue
from network.imports.adding import add_entries
from network.imports.managing import PATIENCE, go_on
from network.imports.models import Import, Note, Skip
from network.imports.reading import fail, read_upload
from network.imports.signals import original_kept
from network.imports.uploads import opened_upload
from network.inputs import delete_input
from network.mailboxes import acting_as, locked
from network.models import Delivery, Input, Sharing, User
from network.refusals import Conflict, Refusal

MAX_ATTEMPTS = 5
ERASED_PER_PIECE = 25
SHARED_PER_PIECE = 200
HARMLESS = (Skip.UNCHANGED, Skip.PRIVATE)


def advance_import(*, import_id: UUID) -> bool:
    """Does one piece. Returns whether it did: not if nothing is left, or if another process is at it."""
    with _alone(import_id) as alone, suppress(Conflict):  # The user has just been disabled.
        batch = Import.objects.filter(pk=import_id, user__status=User.Status.ACTIVE).exclude(due_at=None).first()
        return bool(alone and batch and _do_piece(batch))
    return False


def resend_imports() -> None:
    due = Import.objects.filter(due_at__lte=timezone.now(), user__status=User.Status.ACTIVE)
    for pk, stage in due.values_list("pk", "stage"):
        if stage == Import.Stage.ASKING or due.filter(pk=pk).update(due_at=timezone.now() + PATIENCE):
            queue.send_after_commit("imports.advance", str(pk), queue=queue.BULK)


def is_importing() -> bool:
    """An import that waits for its user's answer, or whose user is disabled, has nothing to do."""
    unanswered = Q(stage=Import.Stage.ASKING, deleting=False, due_at__gt=timezone.now())
    return Import.objects.filter(due_at__isnull=False, user__status=User.Status.ACTIVE).exclude(unanswered).exists()


def _do_piece(batch: Import) -> bool:
    if batch.deleting or batch.notes.filter(pending=Note.Pending.ERASE).exists():
        _erase(batch)
    elif batch.stage == Import.Stage.ASKING:
        if batch.due_at and batch.due_at > timezone.now():
            return False
        fail(batch, "No column was chosen within a day, so the file was discarded.")
    elif batch.state != "running":
        _share(batch)
    elif batch.attempts >= MAX_ATTEMPTS:
        fail(batch, f"Lucid failed {MAX_ATTEMPTS} times at entry {batch.position + 1:,} or soon after, and stopped.")
    else:
        Import.objects.filter(pk=batch.pk).update(attempts=F("attempts") + 1)
        if batch.stage == Import.Stage.READING:
            read_upload(batch)
        elif batch.position < batch.total:
            add_entries(batch)
        else:
            _finish(batch)
    return True


def _erase(batch: Import) -> None:
    doomed = batch.notes.filter(pending=Note.Pending.ERASE).select_related("input__user")
    for note in doomed[:ERASED_PER_PIECE]:
        delete_input(told=note.input)
    with locked(batch.user_id):
        if current := Import.objects.filter(pk=batch.pk).first():
            if current.deleting and not current.notes.exists():
                current.delete()
            else:
                go_on(current)


def _share(batch: Import) -> None:
    with acting_as(batch.user) as mailboxes:
        if (current := Import.objects.filter(pk=batch.pk, deleting=False).first()) is None:
            return
        waiting = current.notes.filter(pending=Note.Pending.SHARE).select_related("input__event")
        inputs = [note.input for note in waiting[:SHARED_PER_PIECE]]
        if not inputs:
            Import.objects.filter(pk=batch.pk).update(due_at=None)
            return
        # One that the user has meanwhile shared by hand has been delivered already.
        private = [told for told in inputs if told.sharing == Sharing.NEVER]
        for told in private:
            mailboxes.deliver(told.event, to=told.user_id, lane=Delivery.Lane.INPUT)
        Input.objects.filter(pk__in=[told.pk for told in private]).update(sharing=current.sharing)
        Note.objects.filter(input__in=inputs).update(pending="")
        go_on(current)


def _finish(batch: Import) -> None:
    if not batch.added and not any(reason in batch.reasons for reason in HARMLESS):
        fail(batch, "Nothing in this file could be imported.")
        return
    problems = _hand_over_original(batch) if batch.keep_original else []
    with locked(batch.user_id):
        if current := Import.objects.filter(pk=batch.pk).first():
            current.chunks.all().delete()
            current.entries.all().delete()
            current.stage, current.problems = Import.Stage.DONE, [*problems, *current.problems]
            go_on(current)
            queue.send_after_commit("own_notes.read", str(batch.user_id), queue=queue.BULK)


def _hand_over_original(batch: Import) -> list[str]:
    with opened_upload(batch) as file:
        answers = original_kept.send_robust(Import, user=batch.user, name=batch.name, content=file.read())
    errors = [answer for _, answer in answers if isinstance(answer, Exception)]
    if answers and not errors:
        return []
    causes = [error.message for error in errors if isinstance(error, Refusal)]
    return [" ".join(["The original file could not be kept.", *causes])]


@contextmanager
def _alone(import_id: UUID) -> Iterator[bool]:
    """An advisory lock, which PostgreSQL frees by itself if the worker dies."""
    key = import_id.int >> 65
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [key])
        (taken,) = cursor.fetchone()
        try:
            yield taken
        finally:
            if taken:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
