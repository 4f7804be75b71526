"""Who is likely to be able to help. Every read here is of a fixed size, however large the network is."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Count, Q
from django.utils import timezone

from discovery.appeals.models import Showing
from network import nearest
from network.blocks import blocked_peers
from network.models import Delivery, Request, User

NEAREST = 30
LATEST_MAIL = 500
SAMPLE = 100
RECENTLY = timedelta(days=30)
WEEK = timedelta(days=7)


def likely_helpers(request: Request, *, wanted: int) -> list[UUID]:
    """Those with the nearest offer or open request, which is all that matching may read, then the recently active."""
    without = _ruled_out(request)
    hits = nearest.nearest_offers(request.vector, users=NEAREST, without_users=without)
    hits += nearest.nearest_requests(request.vector, limit=NEAREST, without_users=without)
    likely = available([hit.user_id for hit in sorted(hits, key=lambda hit: -hit.cosine)], request)
    if len(likely) < wanted:
        likely = list(dict.fromkeys(likely + available(_recently_active(request), request)))
    return likely[:wanted]


def available(user_ids: Collection[UUID], request: Request) -> list[UUID]:
    """Those of them who may be shown this request now, in the same order."""
    people = User.objects.filter(
        pk__in=set(user_ids) - _ruled_out(request),
        kind=User.Kind.HUMAN,
        status=User.Status.ACTIVE,
        mailbox__paused=False,
        appeals_opt_out=None,
    )
    this_week = Showing.objects.filter(user__in=set(user_ids), created_at__gt=timezone.now() - WEEK)
    spent = this_week.values("user").annotate(count=Count("pk")).filter(count__gte=settings.LUCID_APPEALS_PER_WEEK)
    free = set(people.exclude(pk__in=spent.values("user")).values_list("pk", flat=True))
    return [pk for pk in dict.fromkeys(user_ids) if pk in free]


def _ruled_out(request: Request) -> set[UUID]:
    """Whoever has answered an interest, or said "not me", is not asked about it again in other words."""
    earlier = Showing.objects.filter(request__interest_id=request.interest_id)
    asked = earlier.filter(Q(request=request) | ~Q(state=Showing.State.SHOWN)).values_list("user", flat=True)
    return {request.user_id, *asked, *blocked_peers(request.user_id)}


def _recently_active(request: Request) -> list[UUID]:
    """Who did something last, and then who signed in or joined lately among a sample, which is all of a small team."""
    since = timezone.now() - RECENTLY
    mail = Delivery.objects.order_by("-pk").values_list("mailbox", "lane", "event__created_at")[:LATEST_MAIL]
    acted = [user_id for user_id, lane, at in mail if lane != Delivery.Lane.PEER and at > since]
    # Ids are random, so those on either side of the request's are a fair sample that the primary key finds.
    users = User.objects.values_list("pk", "last_login", "created_at")
    sample = [
        *users.filter(pk__gte=request.pk).order_by("pk")[:SAMPLE],
        *users.filter(pk__lt=request.pk).order_by("-pk")[:SAMPLE],
    ]
    came = sorted(((signed_in or joined, pk) for pk, signed_in, joined in sample), reverse=True)
    return acted + [pk for at, pk in came if at > since]
