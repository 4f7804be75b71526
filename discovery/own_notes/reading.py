"""Making the private vectors. It is done only for users who import or open an interest, and never in a page load."""

from uuid import UUID

from django.core.cache import cache
from django.db.models import F, QuerySet
from redis import RedisError

from discovery.models import Interest
from discovery.own_notes.models import Aim, Passage
from network import queue
from network.encoder import encode, encoder_name
from network.mailboxes import locked, unread
from network.models import Input, Offer, User
from network.passages import split_passages

PASSAGES_PER_PIECE = 16
INPUTS_PER_PIECE = 200
# A task that has been lost is sent again by the first page load after this long.
PATIENCE_SECONDS = 60


def unread_inputs(user_id: UUID) -> QuerySet[Input]:
    """One that the agent has yet to prepare is left until it has, so that its offers' vectors can be used."""
    read, preparing = Passage.objects.filter(user=user_id).values("version"), unread(user_id).values("event")
    # Just after an import the statistics are stale, and NOT EXISTS would then compare every row with every other.
    versions = Input.objects.filter(user=user_id).values("event").difference(read, preparing)
    return Input.objects.filter(event__in=versions)


def read_soon(user_id: UUID) -> None:
    try:
        if cache.add(_key(user_id), True, PATIENCE_SECONDS):
            queue.send_after_commit("own_notes.read", str(user_id), queue=queue.BULK)
    except RedisError:
        return


def read_piece(*, user_id: UUID) -> bool:
    """Returns whether there was anything to do, in which case another piece is on its way."""
    active = User.objects.filter(pk=user_id, status=User.Status.ACTIVE).exists()
    worked = active and any([_aim(user_id), _read(user_id)])
    cache.delete(_key(user_id))
    if worked:
        read_soon(user_id)
    return worked


def _aim(user_id: UUID) -> bool:
    interests = Interest.objects.filter(user=user_id)
    stale = dict(interests.exclude(own_notes_aim__text=F("text")).values_list("pk", "text")[:PASSAGES_PER_PIECE])
    if not stale:
        return False
    vectors = dict(zip(stale, encode(list(stale.values())), strict=True))
    with locked(user_id):
        for pk, text in interests.filter(pk__in=stale).values_list("pk", "text"):
            if text == stale[pk]:
                made = {"text": text, "vector": vectors[pk], "encoder": encoder_name()}
                Aim.objects.update_or_create(interest_id=pk, defaults=made)
    return True


def _read(user_id: UUID) -> bool:
    inputs = list(unread_inputs(user_id).order_by("-created_at")[:INPUTS_PER_PIECE])
    if not inputs:
        return False
    offers = Offer.objects.filter(input__in=inputs, encoder=encoder_name()).exclude(vector=None)
    offered = {(pk, position): vector for pk, position, vector in offers.values_list("input", "position", "vector")}
    passages: list[Passage] = []
    missing: list[Passage] = []
    for told in inputs:
        if len(missing) < PASSAGES_PER_PIECE:
            for position, text in enumerate(split_passages(told.text)):
                passage = Passage(user_id=user_id, input=told, version=told.event_id, position=position, text=text)
                passage.vector, passage.encoder = offered.get((told.pk, position)), encoder_name()
                passages.append(passage)
                if passage.vector is None:
                    missing.append(passage)
    if missing:
        for passage, vector in zip(missing, encode([passage.text for passage in missing]), strict=True):
            passage.vector = vector
    with locked(user_id):
        # What was edited or deleted while the encoder ran is dropped.
        versions = dict(Input.objects.filter(pk__in={one.input_id for one in passages}).values_list("pk", "event"))
        Passage.objects.filter(input__in=versions).delete()
        Passage.objects.bulk_create(one for one in passages if versions.get(one.input_id) == one.version)
    return True


def _key(user_id: UUID) -> str:
    return f"own-notes:{user_id}"
