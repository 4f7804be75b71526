"""Carries requests to the users who may answer them, in both directions.

Each side searches only after its own vector has committed, so of a request and an offer that arrive together at
least one finds the other. Both may; the pairing, checked under the recipient's lock, makes them travel once.
"""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from network import nearest, offers, queue
from network.blocks import blocked_peers
from network.encoder import encode, encoder_name
from network.mailboxes import Mailboxes, locked
from network.models import Delivery, Mailbox, Offer, Pairing, Request
from network.nearest import Hit

# How far a check ranks an offer down when its owner has already been asked in the same words.
ASKED_BEFORE = 0.15
LOCK_BATCH = 500
SWEEP_BATCH = 500


def match_request(*, request_id: UUID) -> None:
    waiting = unmatched_requests().filter(pk=request_id)
    if (request := waiting.first()) is None:
        return
    if request.vector is None or request.encoder != encoder_name():
        request.vector, request.encoder = encode([request.text])[0], encoder_name()
    if not waiting.update(vector=request.vector, encoder=request.encoder):
        return
    without = {request.user_id} | blocked_peers(request.user_id)
    hits = nearest.nearest_offers(request.vector, users=nearest.CROWD, without_users=without)
    waiting.update(crowd=[hit.cosine for hit in _best_per_user(hits)[: nearest.CROWD]])
    if settings.LUCID_ROUTING == "everyone":
        everyone = Mailbox.objects.filter(active=True).exclude(pk__in=without).values_list("pk", flat=True)
        pairings = [Pairing(request=request, user_id=user_id) for user_id in everyone]
    else:
        pairings = [
            Pairing(request=request, user_id=hit.user_id, offer_id=hit.id, cosine=hit.cosine)
            for hit in _whom_to_ask(request, hits, without)
        ]
    for start in range(0, len(pairings), LOCK_BATCH):
        batch = pairings[start : start + LOCK_BATCH]
        with locked(*(pairing.user_id for pairing in batch)) as mailboxes:
            _travel(mailboxes, batch)
    waiting.update(matched=True)


def match_offers(*, offer_ids: Sequence[UUID]) -> None:
    by_owner: dict[UUID, list[Offer]] = {}
    for offer in unmatched_offers().filter(pk__in=offer_ids):
        by_owner.setdefault(offer.user_id, []).append(offer)
    for user_id, own in by_owner.items():
        _encode_missing(own)
        without = {user_id} | blocked_peers(user_id) | nearest.inactive_askers()
        pairings = [
            Pairing(request_id=hit.id, user_id=user_id, offer=offer, cosine=hit.cosine, late=True)
            for offer in own
            for hit in _requests_reached(offer, without)
        ]
        with locked(user_id) as mailboxes:
            _travel(mailboxes, pairings)
            Offer.objects.filter(pk__in=[offer.pk for offer in own]).update(matched=True)


def unmatched_requests() -> QuerySet[Request]:
    return Request.objects.filter(matched=False, state=Request.State.OPEN)


def unmatched_offers() -> QuerySet[Offer]:
    return Offer.objects.filter(matched=False, withdrawn=False)


def resend_matching(*, older_than: timedelta, offers_too: bool) -> None:
    """For the sweep: send again the matching tasks that seem to have been lost."""
    before = timezone.now() - older_than
    for pk in unmatched_requests().filter(created_at__lte=before).values_list("pk", flat=True)[:SWEEP_BATCH]:
        queue.send_after_commit("network.match_request", str(pk))
    if offers_too:
        # Those of a user whose agent is still working through inputs are waiting for the last of them.
        backlog = Delivery.objects.filter(mailbox=OuterRef("user"), outcome="unread", lane=Delivery.Lane.INPUT)
        working = Exists(backlog.filter(mailbox__paused=False, mailbox__active=True, mailbox__resting_until=None))
        late = unmatched_offers().filter(~working, created_at__lte=before).order_by("created_at")
        offers.match_later(list(late.values_list("pk", flat=True)[:SWEEP_BATCH]))


def _best_per_user(hits: list[Hit]) -> list[Hit]:
    best: dict[UUID, Hit] = {}
    for hit in hits:
        best.setdefault(hit.user_id, hit)
    return list(best.values())


def _whom_to_ask(request: Request, hits: list[Hit], without: set[UUID]) -> list[Hit]:
    """The nearest users' offers. A later cycle leaves out what the interest has had, and prefers the unasked."""
    earlier = Pairing.objects.filter(request__interest_id=request.interest_id, request__text=request.text)
    asked = set(earlier.exclude(request=request).exclude(offer=None).values_list("offer", flat=True))
    spent = nearest.spent_offers(request)
    if asked or spent:
        fresh = nearest.nearest_offers(
            request.vector, users=settings.LUCID_AGENTS_ASKED, without_users=without, without_offers=asked | spent
        )
        again = [hit for hit in hits if hit.id in asked - spent]
        hits = sorted(fresh + again, key=lambda hit: ASKED_BEFORE * (hit.id in asked) - hit.cosine)
    chosen = {hit.user_id for hit in _best_per_user(hits)[: settings.LUCID_AGENTS_ASKED]}
    return [hit for hit in hits if hit.user_id in chosen]


def _requests_reached(offer: Offer, without: set[UUID]) -> list[Hit]:
    if settings.LUCID_ROUTING == "matched":
        return nearest.nearest_requests(offer.vector, limit=settings.LUCID_REQUESTS_REACHED, without_users=without)
    requests = Request.objects.filter(encoder=offer.encoder).exclude(vector=None).exclude(user__in=without)
    return [Hit(request.pk, request.user_id, float(request.vector @ offer.vector)) for request in requests]


def _encode_missing(own: list[Offer]) -> None:
    missing = [offer for offer in own if offer.vector is None or offer.encoder != encoder_name()]
    for offer, vector in zip(missing, encode([offer.text for offer in missing]), strict=True):
        offer.vector, offer.encoder = vector, encoder_name()
        Offer.objects.filter(pk=offer.pk, withdrawn=False).update(vector=vector, encoder=offer.encoder)


def _travel(mailboxes: Mailboxes, pairings: list[Pairing]) -> None:
    """Record the new pairs, and deliver each request once to each user who has one."""
    if not pairings:
        return
    request_ids, offer_ids = {p.request_id for p in pairings}, {p.offer_id for p in pairings if p.offer_id}
    requests = Request.objects.filter(pk__in=request_ids, state=Request.State.OPEN)
    events = {request.pk: request.event for request in requests.select_related("event").defer("vector")}
    live = {None, *Offer.objects.filter(pk__in=offer_ids, withdrawn=False).values_list("pk", flat=True)}
    known = Pairing.objects.filter(request__in=request_ids, user__in={p.user_id for p in pairings})
    travelled = set(known.values_list("request", "user", "offer"))
    new = [
        p
        for p in pairings
        if p.request_id in events
        and p.offer_id in live
        and mailboxes.is_active(p.user_id)
        and (p.request_id, p.user_id, p.offer_id) not in travelled
    ]
    Pairing.objects.bulk_create(new)
    for request_id, user_id, late in dict.fromkeys((p.request_id, p.user_id, p.late) for p in new):
        mailboxes.deliver(events[request_id], to=user_id, lane=Delivery.Lane.PEER, late=late)
