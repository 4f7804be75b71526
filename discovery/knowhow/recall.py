"""Finding, by meaning, the knowhow that bears on an interest, and recording that it was used."""

from collections.abc import Sequence
from uuid import UUID

from django.utils import timezone

from discovery.knowhow.models import Knowhow, Use
from discovery.knowhow.pieces import Words, found_by
from network.encoder import Vector, encode, encoder_name
from network.models import Event

# Some interests lie near every subject and some near none, so a piece is measured against these.
ANY_SUBJECT = """
sport music money pets law history weather clothes furniture politics religion games science art food transport health
education work computers family nature shopping housing
"""
# By how much its cosine must beat their mean, with the default encoder. docs/knowhow.md says how well that separates.
NEAR_ENOUGH = 0.165
MOST_LOADED = 8


def current_versions(*, user_id: UUID) -> list[str]:
    """The event behind each of the user's pieces. An event never changes, so these fix what a wake can find."""
    return [str(pk) for pk in Knowhow.objects.filter(user=user_id).values_list("event", flat=True)]


def recall(*, versions: Sequence[str], interest: str) -> dict[UUID, Words]:
    """Those for every interest and the nearest of the rest, by event and oldest first. Call it outside any lock."""
    events = Event.objects.filter(pk__in=versions).exclude(text="").order_by("created_at")
    pieces = {event.pk: Words(body=event.text, **event.payload) for event in events}
    nearness = dict.fromkeys(pieces, 1.0)
    if scoped := {pk: found_by(words.description) for pk, words in pieces.items() if words.description}:
        wanted = encode([interest])[0]
        usual = float((encode([found_by(subject) for subject in ANY_SUBJECT.split()]) @ wanted).mean())
        nearness |= {pk: float(vector @ wanted) - usual for pk, vector in _vectors(scoped).items()}
    near = [pk for pk in reversed(pieces) if nearness[pk] >= NEAR_ENOUGH]
    loaded = sorted(near, key=lambda pk: -nearness[pk])[:MOST_LOADED]
    return {pk: words for pk, words in pieces.items() if pk in loaded}


def record_use(*, versions: Sequence[UUID], interest_id: UUID) -> bool:
    """Records nothing, and returns false, if any of them has been changed or deleted since."""
    current = list(Knowhow.objects.filter(event__in=versions).values_list("pk", flat=True))
    if len(current) < len(versions):
        return False
    uses = [Use(knowhow_id=pk, interest_id=interest_id, at=timezone.now()) for pk in current]
    Use.objects.bulk_create(uses, update_conflicts=True, unique_fields=["knowhow", "interest"], update_fields=["at"])
    return True


def _vectors(texts: dict[UUID, str]) -> dict[UUID, Vector]:
    vectors = dict(Knowhow.objects.filter(event__in=texts, encoder=encoder_name()).values_list("event", "vector"))
    missing = [pk for pk in texts if pk not in vectors]
    for pk, vector in zip(missing, encode([texts[pk] for pk in missing]), strict=True):
        Knowhow.objects.filter(event=pk).update(vector=vector, encoder=encoder_name())
        vectors[pk] = vector
    return vectors
