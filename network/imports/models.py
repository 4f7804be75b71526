from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from network.models import Input, Sharing, User

EXAMPLES_PER_REASON = 20


class Skip(models.TextChoices):
    UNCHANGED = "unchanged", "already imported"
    PRIVATE = "private", "marked share: false"
    ATTACHMENT = "attachment", "not Markdown or text"
    HIDDEN = "hidden", "hidden, or in a hidden folder"
    EMPTY = "empty", "without any text"
    NOT_A_PAGE = "not-a-page", "not a bookmark of a web page"
    TOO_LARGE = "too-large", "too large"
    UNREADABLE = "unreadable", "unreadable"


class Import(models.Model):
    """It changes only under its user's mailbox lock, apart from `due_at`."""

    class Stage(models.TextChoices):
        """Reading becomes adding, then done. It may instead become failed, or asking, which leads back to reading."""

        READING = "reading"
        ASKING = "asking"
        ADDING = "adding"
        DONE = "done"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="imports")
    name = models.CharField()
    source = models.CharField(help_text="Imports of one source are versions of the same notes.")
    sharing = models.CharField(choices=Sharing)
    keep_original = models.BooleanField(default=False)
    column = models.CharField(blank=True, help_text="The text column, if the user named it.")
    columns = models.JSONField(default=list, help_text="Each column's name and an example, while asking.")
    stage = models.CharField(choices=Stage, default=Stage.READING)
    deleting = models.BooleanField(default=False)
    attempts = models.IntegerField(default=0, help_text="Pieces begun since one last ended.")
    total = models.IntegerField(default=0)
    position = models.IntegerField(default=0, help_text="How many of its entries have been dealt with.")
    added = models.IntegerField(default=0)
    replaced = models.IntegerField(default=0, help_text="Of those added.")
    reasons = models.JSONField(default=dict, help_text="How many were skipped for each reason.")
    problems = models.JSONField(default=list)
    due_at = models.DateTimeField(null=True, help_text="When the sweep should send a task, if there is work left.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(name="import_due", fields=["due_at"], condition=Q(due_at__isnull=False))]

    @property
    def state(self) -> str:
        return {"done": "done", "failed": "failed", "asking": "failed"}.get(self.stage, "running")

    @property
    def skipped(self) -> int:
        return int(sum(self.reasons.values()))

    def skip(self, reason: str, *, place: str, detail: str = "") -> None:
        self.reasons[reason] = self.reasons.get(reason, 0) + 1
        if reason != Skip.UNCHANGED and self.reasons[reason] <= EXAMPLES_PER_REASON:
            self.problems.append(f"{place}: {detail or Skip(reason).label}.")


class Chunk(models.Model):
    """Part of the uploaded file. It is here, and not on a disk, because web and workers need not share one."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="chunks")
    content = models.BinaryField()


class Entry(models.Model):
    """A file, row or bookmark as it was read. All of an import's are removed when it ends."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="entries", db_index=False)
    position = models.IntegerField()
    place = models.TextField(help_text="Where it is in the file, for the report.")
    identity = models.CharField(blank=True, help_text="A digest of what stays the same when it is changed.")
    digest = models.CharField(blank=True)
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    is_markdown = models.BooleanField(default=False)
    skip = models.CharField(choices=Skip, blank=True)
    detail = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="entry_position_once", fields=["batch", "position"])]
        indexes = [models.Index(name="entry_by_digest", fields=["digest"])]


class Note(models.Model):
    """Where an input came from. An entry too long for one input has several."""

    class Pending(models.TextChoices):
        """While either is set, the input's sharing is `never`."""

        SHARE = "share"
        ERASE = "erase"

    input = models.OneToOneField(Input, models.CASCADE, primary_key=True, related_name="+")
    batch = models.ForeignKey(Import, models.CASCADE, related_name="notes")
    identity = models.CharField(blank=True, db_index=True)
    digest = models.CharField(db_index=True)
    pending = models.CharField(choices=Pending, blank=True)

    class Meta:
        indexes = [models.Index(name="note_pending", fields=["batch", "pending"], condition=~Q(pending=""))]
