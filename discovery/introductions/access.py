"""Which threads and turns a user may see."""

from datetime import datetime

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.shortcuts import get_object_or_404

from discovery.introductions.models import Introduction, Turn
from network.models import Delivery, Message, User


def arrived_turns(*, viewer: User) -> QuerySet[Turn]:
    """Turns that reached the viewer and still stand, oldest first, with `words` as they left and `arrived_at`.

    A block hides nothing that came before it: what vanished with it would be known to be the same person's.
    """
    copy = Delivery.objects.filter(
        mailbox=viewer.pk,
        event__message__cause=OuterRef("event"),
        event__message__role=Message.Role.DIRECT,
        event__message__state=Message.State.SENT,
    ).exclude(outcome=Delivery.Outcome.BELOW_FLOOR)
    turns = Turn.objects.filter(recipient=viewer).annotate(
        arrived_at=Subquery(copy.values("event__created_at")[:1]), words=Subquery(copy.values("event__text")[:1])
    )
    wanted = Q(introduction__asker=viewer) | Q(introduction__declined_at=None)
    wanted |= Q(introduction__declined_at__gt=F("arrived_at"))
    return turns.filter(wanted, arrived_at__isnull=False).order_by("arrived_at")


def unseen_turns(*, user: User, since: datetime | None = None) -> QuerySet[Turn]:
    """For Home and notifications. Show only `introduction_id`, `kind`, `words` and `arrived_at`: never `author`."""
    unseen = arrived_turns(viewer=user).filter(seen=False)
    return unseen.filter(Q(arrived_at__gt=since)) if since else unseen


def own_introductions(*, viewer: User) -> QuerySet[Introduction]:
    """A peer learns of a thread only when a turn of it arrives."""
    arrived = arrived_turns(viewer=viewer).filter(introduction=OuterRef("pk"))
    written = Turn.objects.filter(author=viewer, introduction=OuterRef("pk"))
    known = Q(asker=viewer) | Q(peer=viewer) & (Exists(arrived) | Exists(written))
    return Introduction.objects.filter(known).order_by("-created_at")


def own_introduction(*, viewer: User, introduction_id: object) -> Introduction:
    return get_object_or_404(own_introductions(viewer=viewer), pk=introduction_id)
