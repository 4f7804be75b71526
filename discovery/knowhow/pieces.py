"""Writing, learning and deleting knowhow. The agent adds only to what it wrote itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.conf import settings
from django.shortcuts import get_object_or_404
from django.utils import timezone

from discovery.interests import review_again
from discovery.knowhow.models import DELETED, WRITTEN, Knowhow
from discovery.models import Interest
from discovery.reading.models import Watch
from network import events
from network.mailboxes import Mailboxes, acting_as
from network.models import Event, User
from network.refusals import Conflict, TooLarge
from network.texts import clean_key, clean_line, clean_text

MAX_DESCRIPTION = 300


@dataclass(frozen=True)
class Words:
    name: str
    description: str
    body: str

    @property
    def payload(self) -> dict[str, str]:
        return {"name": self.name, "description": self.description}


def found_by(description: str) -> str:
    """Worded like an interest, it lies nearer to the interests that it is for than a bare subject does."""
    return f"I am looking for {description}." if description else ""


def clean_words(*, name: object, description: object, body: object) -> Words:
    return Words(
        clean_line(name, field="name"),
        clean_line(description, field="description", limit=MAX_DESCRIPTION, optional=True),
        clean_text(body, field="body", limit=settings.LUCID_MAX_KNOWHOW),
    )


def own_knowhow(*, viewer: User, knowhow_id: object) -> Knowhow:
    return get_object_or_404(Knowhow.objects.defer("vector"), user=viewer, pk=knowhow_id)


def write_knowhow(*, user: User, name: str, body: str, description: str = "", key: str = "") -> tuple[Knowhow, bool]:
    """Returns the piece, and whether it is new."""
    words, key = clean_words(name=name, description=description, body=body), clean_key(key)
    with acting_as(user):
        if earlier := events.first_use(user=user, key=key, kind=WRITTEN, text=words.body, payload=words.payload):
            return own_knowhow(viewer=user, knowhow_id=earlier.subject), False
        if not _has_room(user):
            raise TooLarge(f"The limit is {settings.LUCID_KNOWHOW_PER_USER} pieces. Delete or merge some first.")
        return _store(Knowhow(user=user), words, key=key), True


def edit_knowhow(
    *, knowhow: Knowhow, name: str | None = None, description: str | None = None, body: str | None = None
) -> Knowhow:
    """Saving a piece makes it the user's own, even with no change."""
    with _changing(knowhow) as mailboxes:
        words = clean_words(
            name=knowhow.name if name is None else name,
            description=knowhow.description if description is None else description,
            body=knowhow.body if body is None else body,
        )
        if (words.description, words.body) != (knowhow.description, knowhow.body):
            _undo_uses(mailboxes, knowhow)
        elif words.name == knowhow.name and not knowhow.learned_from:
            return knowhow
        knowhow.learned_from = []
        return _store(knowhow, words)


def delete_knowhow(*, knowhow: Knowhow) -> None:
    with _changing(knowhow) as mailboxes:
        erase_knowhow(mailboxes, knowhow=knowhow)


def erase_knowhow(mailboxes: Mailboxes, *, knowhow: Knowhow) -> None:
    _undo_uses(mailboxes, knowhow)
    events.blank(Event.objects.filter(subject=knowhow.pk, kind=WRITTEN))
    Event.objects.create(kind=DELETED, author_id=knowhow.user_id, subject=knowhow.pk)
    _read_feeds_again(knowhow)
    knowhow.delete()


def learn(mailboxes: Mailboxes, *, interest: Interest, words: Words) -> None:
    """Adds to the agent's own piece on the same subject, or starts one. With no room, only the note has it."""
    user = interest.user
    same = Knowhow.objects.filter(user=user, description__iexact=words.description).order_by("-created_at")
    if any(piece.body.casefold().endswith(words.body.casefold()) for piece in same):
        return
    room = settings.LUCID_MAX_KNOWHOW - len(words.body) - 2
    if piece := next((piece for piece in same if piece.learned_from and len(piece.body) <= room), None):
        _undo_uses(mailboxes, piece, but=interest)
        piece.learned_from = list({*piece.learned_from, interest.pk})
        _store(piece, Words(piece.name, piece.description, f"{piece.body}\n\n{words.body}"))
    elif _has_room(user):
        _store(Knowhow(user=user, learned_from=[interest.pk]), words)


@contextmanager
def _changing(knowhow: Knowhow) -> Iterator[Mailboxes]:
    with acting_as(knowhow.user) as mailboxes:
        try:
            knowhow.refresh_from_db()
        except Knowhow.DoesNotExist:
            raise Conflict("This has been deleted.") from None
        yield mailboxes


def _store(knowhow: Knowhow, words: Words, key: str = "") -> Knowhow:
    knowhow.event = Event.objects.create(
        kind=WRITTEN, author_id=knowhow.user_id, subject=knowhow.pk, text=words.body, payload=words.payload, key=key
    )
    knowhow.name, knowhow.description, knowhow.body = words.name, words.description, words.body
    knowhow.text, knowhow.vector, knowhow.encoder = found_by(words.description), None, ""
    knowhow.save()
    _read_feeds_again(knowhow)
    return knowhow


def _undo_uses(mailboxes: Mailboxes, knowhow: Knowhow, but: Interest | None = None) -> None:
    """What was rejected under the old words is reviewed once more, as after a rewritten note (R11)."""
    for use in knowhow.uses.select_related("interest").exclude(interest__state=Interest.State.CLOSED):
        if use.interest != but:
            review_again(mailboxes, interest=use.interest)


def _read_feeds_again(knowhow: Knowhow) -> None:
    """A watch brings back the entries that were rejected before the change, within its daily cap."""
    Watch.objects.filter(interest__user=knowhow.user_id).update(due_at=timezone.now())


def _has_room(user: User) -> bool:
    return Knowhow.objects.filter(user=user).count() < settings.LUCID_KNOWHOW_PER_USER
