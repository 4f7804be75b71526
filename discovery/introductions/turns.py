"""Starting a thread, taking a turn in it, connecting and declining."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Max
from django.http import Http404
from django.utils import timezone

from discovery.introductions.access import arrived_turns
from discovery.introductions.blocking import cited_peer, visibly_blocked
from discovery.introductions.fates import Fate, fates_of
from discovery.introductions.models import Introduction, Turn
from discovery.models import Finding
from network import publishing
from network.blocks import blocked_peers
from network.direct import entrust_words
from network.disclosure import Minimised
from network.mailboxes import Mailboxes, acting_as
from network.models import Contribution, Event, User
from network.refusals import Conflict, Invalid, TooFast
from network.texts import clean_key, clean_text

STARTED = "introduction-started"
CARD_GIVEN = "card-given"
PROPOSAL = "I would like to connect."
MAX_CONTACT = 300
SYNTHETIC = "A synthetic user is made up for trying Lucid out, and cannot be met."
RETIRED = "This person has left Lucid."


def start_introduction(
    *, finding: Finding, peer_id: object, text: str = "", connect: bool = False, contact: str = "", key: str = ""
) -> tuple[Turn, bool]:
    """Write to a finding's peer, in the thread that its interest has with them. Says whether the turn is new."""
    user, (peer, about) = finding.user, cited_peer(finding=finding, peer_id=peer_id)
    if User.Kind.SYNTHETIC in (user.kind, peer.kind):
        raise Conflict(SYNTHETIC)
    with acting_as(user, peer.pk) as mailboxes:
        if not Finding.objects.filter(pk=finding.pk).exists():
            raise Http404
        if User.objects.filter(pk=peer.pk, status=User.Status.RETIRED).exists():
            raise Conflict(RETIRED)
        thread, new = Introduction.objects.get_or_create(interest_id=finding.interest_id, asker=user, peer=peer)
        if new:
            _count_new_thread(thread)
        return _take(mailboxes, thread, user, about, text=text, connect=connect, contact=contact, key=key)


def take_turn(
    *, introduction: Introduction, user: User, text: str = "", connect: bool = False, contact: str = "", key: str = ""
) -> tuple[Turn, bool]:
    """With `connect`, the user agrees to give their name and `contact` as soon as the other agrees too."""
    with _changing(introduction, user) as mailboxes:
        own = introduction.turns.filter(author=user).order_by("created_at")
        arrived = arrived_turns(viewer=user).filter(introduction=introduction)
        # The asker goes on about what they last raised, and the peer answers what they were last asked.
        latest = own.last() if user.pk == introduction.asker_id else arrived.last() or own.last()
        if latest is None:
            raise Http404
        return _take(mailboxes, introduction, user, latest.about, text=text, connect=connect, contact=contact, key=key)


def decline_introduction(*, introduction: Introduction, user: User) -> None:
    """The peer hears no more in this thread, and the asker is not told."""
    if user.pk == introduction.asker_id:
        raise Conflict("Only the person who was asked can decline. You can take your words back in the outbox.")
    with _changing(introduction, user):
        introduction.declined_at = introduction.declined_at or timezone.now()
        introduction.save(update_fields=["declined_at"])
        introduction.turns.filter(recipient=user).update(seen=True)


def mark_seen(*, user: User, turn_ids: list[UUID]) -> None:
    """By id, so that a turn which arrives while a page is being made stays unseen."""
    Turn.objects.filter(recipient=user, pk__in=turn_ids, seen=False).update(seen=True)


@contextmanager
def _changing(thread: Introduction, user: User) -> Iterator[Mailboxes]:
    with acting_as(user, thread.asker_id, thread.peer_id) as mailboxes:
        try:
            thread.refresh_from_db()
        except Introduction.DoesNotExist:
            raise Http404 from None
        yield mailboxes


def _count_new_thread(thread: Introduction) -> None:
    """Counted in events, because threads go when their interest is deleted."""
    today = thread.asker.events.filter(kind=STARTED, created_at__gt=timezone.now() - timedelta(days=1))
    if today.count() >= (limit := settings.LUCID_INTRODUCTIONS_PER_DAY):
        raise TooFast(f"The limit is {limit:,} new conversations a day. Try again later.")
    Event.objects.create(kind=STARTED, author=thread.asker, subject=thread.pk)


def _take(
    mailboxes: Mailboxes,
    thread: Introduction,
    user: User,
    about: Contribution,
    *,
    text: str,
    connect: bool,
    contact: str,
    key: str,
) -> tuple[Turn, bool]:
    words, contact, key = _clean_words(text, connect=connect), _clean_contact(contact, connect=connect), clean_key(key)
    if earlier := _first_use(thread, user, words=words, connect=connect, contact=contact, key=key):
        return earlier, False
    other_id = _open_to(thread, user)
    arrived = arrived_turns(viewer=user).filter(introduction=thread)
    turn = Turn(introduction=thread, author=user, recipient_id=other_id, about=about, contact=contact)
    heard = Event.objects.filter(subject=thread.pk, deliveries__mailbox=user.pk, kind=Event.Kind.DIRECT_SENT)
    answered = heard.order_by("created_at").values_list("pk", flat=True).last() or about.event_id
    assert answered
    if connect and thread.connected_at:
        raise Conflict("You are already connected.")
    proposal = arrived.filter(kind=Turn.Kind.PROPOSAL).last() if connect else None
    if proposal and not thread.declined_at and mailboxes.is_active(other_id) and other_id not in blocked_peers(user.pk):
        return _connect(mailboxes, proposal, turn, words=words, answered=answered, key=key), True
    _require_patience(thread, user, proposing=connect)
    return _entrust(mailboxes, turn, words, proposing=connect, answered=answered, key=key), True


def _entrust(mailboxes: Mailboxes, turn: Turn, words: str, *, proposing: bool, answered: UUID, key: str) -> Turn:
    assert turn.recipient_id
    turn.kind = Turn.Kind.PROPOSAL if proposing else Turn.Kind.WORDS
    turn.event = entrust_words(
        mailboxes,
        user=turn.author,
        peer_id=turn.recipient_id,
        conversation=turn.introduction_id,
        reply_to=answered,
        text=words,
        key=key,
    )
    turn.save(force_insert=True)
    return turn


def _connect(mailboxes: Mailboxes, proposal: Turn, card: Turn, *, words: str, answered: UUID, key: str) -> Turn:
    """Both cards leave in one transaction, so neither name is given without the other."""
    thread = card.introduction
    same = {"introduction": thread, "about": card.about}
    _give_card(mailboxes, card, answered=answered, key=key, payload={"words": words})
    theirs = Turn(author=proposal.author, recipient=card.author, contact=proposal.contact, **same)
    _give_card(mailboxes, theirs, answered=card.event.pk, key="", payload={})
    if note := words.removeprefix(PROPOSAL).strip():
        turn = Turn(author=card.author, recipient=proposal.author, **same)
        _entrust(mailboxes, turn, note, proposing=False, answered=answered, key="")
    thread.connected_at = timezone.now()
    thread.save(update_fields=["connected_at"])
    return card


def _give_card(mailboxes: Mailboxes, card: Turn, *, answered: UUID, key: str, payload: dict[str, str]) -> None:
    """As with an approval, exactly the words that the person agreed to leave, and they are listed in the outbox."""
    text = f"{card.author.display_name}\n{card.contact}".strip()
    card.kind = Turn.Kind.CARD
    card.event = Event.objects.create(
        kind=CARD_GIVEN,
        author=card.author,
        subject=card.introduction_id,
        text=text,
        payload=payload,
        reply_to=answered,
        key=key,
    )
    card.save(force_insert=True)
    words = Minimised(text, (), sensitive=False)
    publishing.post_words(mailboxes, cause=card.event, words=words, hold="", recipient_id=card.recipient_id)


def _first_use(thread: Introduction, user: User, *, words: str, connect: bool, contact: str, key: str) -> Turn | None:
    if not key or (event := user.events.filter(key=key).first()) is None:
        return None
    turn = thread.turns.filter(event=event).first()
    said = event.payload.get("words", event.text)
    if turn is None or (said, turn.contact, turn.kind != Turn.Kind.WORDS) != (words, contact, connect):
        raise Conflict("This key was already used for something else, or for something since deleted.", field="key")
    return turn


def _open_to(thread: Introduction, user: User) -> UUID:
    """Refuses only for what the user already knows. Whatever the other did in private is met with silence."""
    if thread.peer_id is None:
        raise Conflict(RETIRED)
    if user.pk == thread.peer_id and thread.declined_at:
        raise Conflict("You declined this conversation.")
    if visibly_blocked(viewer=user, introductions=[thread]):
        raise Conflict("You blocked this person. You can unblock them in Settings.")
    return thread.peer_id if user.pk == thread.asker_id else thread.asker_id


def _require_patience(thread: Introduction, user: User, *, proposing: bool) -> None:
    own = list(thread.turns.filter(author=user).exclude(kind=Turn.Kind.CARD))
    fates = fates_of(own)
    if proposing and any(turn.kind == Turn.Kind.PROPOSAL and fates[turn.pk].fate in Fate.standing() for turn in own):
        raise Conflict("You have already asked to connect. To change what you give, take that back first.")
    heard = arrived_turns(viewer=user).filter(introduction=thread).aggregate(at=Max("arrived_at"))["at"]
    since = [fates[turn.pk] for turn in own if heard is None or turn.created_at > heard]
    # Words that were taken back may have been read, so they count. Only those that never left do not.
    counted = [one for one in since if one.fate in Fate.standing() or (one.message and one.message.event_id)]
    if len(counted) >= (limit := settings.LUCID_UNANSWERED_TURNS):
        raise TooFast(f"The limit is {limit:,} messages without an answer. You can write again when they reply.")


def _clean_words(text: str, *, connect: bool) -> str:
    if not connect:
        return clean_text(text, field="text", limit=settings.LUCID_MAX_MESSAGE)
    note = clean_text(text, field="text", limit=settings.LUCID_MAX_MESSAGE - len(PROPOSAL) - 1, optional=True)
    return f"{PROPOSAL} {note}".strip()


def _clean_contact(contact: str, *, connect: bool) -> str:
    contact = clean_text(contact, field="contact", limit=MAX_CONTACT, optional=True)
    if contact and not connect:
        raise Invalid("Contact details are given only when you ask or agree to connect.", field="contact")
    return contact
