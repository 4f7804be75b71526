"""Joining, changing one's settings, and being disabled and enabled."""

from functools import cache
from zoneinfo import available_timezones

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from network import offers, publishing, queue
from network.disclosure import strike_terms
from network.mailboxes import Mailboxes, acting_as, locked
from network.models import Contribution, Delivery, Event, Mailbox, Pairing, Request, User
from network.refusals import Conflict, Invalid, TooLarge
from network.texts import clean_line, clean_sharing, clean_text

MAX_TERMS = 200


@transaction.atomic
def register_user(
    *,
    display_name: str,
    kind: str = User.Kind.HUMAN,
    private_context: str = "",
    context_approved: bool = False,
    email: str = "",
    is_staff: bool = False,
    is_local: bool = False,
    registration_key: str | None = None,
    fingerprint: str = "",
) -> User:
    """`registration_key` and `fingerprint` are the development ingress's, which recognises a repeat by them."""
    private_context = _clean_context(private_context)
    if private_context and kind == User.Kind.HUMAN and not context_approved:
        raise Invalid("A person's private context is stored only with their consent.", field="context_approved")
    user = User(
        kind=kind,
        display_name=clean_line(display_name, field="display_name"),
        private_context=private_context,
        consented_at=timezone.now() if context_approved else None,
        email=email,
        is_staff=is_staff,
        is_local=is_local,
        from_ingress=registration_key is not None,
        registration_key=registration_key,
    )
    user.set_unusable_password()
    user.save(force_insert=True)
    Mailbox.objects.create(user=user)
    Event.objects.create(kind=Event.Kind.USER_JOINED, author=user, text=fingerprint)
    return user


def update_profile(
    *,
    user: User,
    display_name: str | None = None,
    private_context: str | None = None,
    sharing: str | None = None,
    never_share: list[str] | None = None,
    time_zone: str | None = None,
) -> User:
    """Only the user themselves calls this, so giving a private context here is their consent to store it."""
    changes: dict[str, object] = {}
    if display_name is not None:
        changes["display_name"] = clean_line(display_name, field="display_name")
    if private_context is not None:
        changes["private_context"] = _clean_context(private_context)
        if changes["private_context"] and not user.consented_at:
            changes["consented_at"] = timezone.now()
    if sharing is not None:
        changes["sharing"] = clean_sharing(sharing)
    if never_share is not None:
        changes["never_share"] = _clean_terms(never_share)
    if time_zone is not None:
        if time_zone not in time_zones():
            raise Invalid("This is not a time zone's name, such as Europe/Oslo.", field="time_zone")
        changes["time_zone"] = time_zone
    with acting_as(user):
        user.refresh_from_db()
        known_terms = set(user.never_share)
        User.objects.filter(pk=user.pk).update(**changes)
        user.refresh_from_db()
        _withdraw_requests_naming(user, [term for term in user.never_share if term not in known_terms])
    return user


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() | {"UTC"})


def disable_user(*, user: User) -> None:
    with locked(user.pk) as mailboxes:
        set_status(mailboxes, user=user, status=User.Status.DISABLED)


def enable_user(*, user: User) -> None:
    """Peers' mail from before now is never read, but requests that are still open come again."""
    with locked(user.pk) as mailboxes:
        mailbox = mailboxes[user.pk]
        if mailbox.active:
            return
        set_status(mailboxes, user=user, status=User.Status.ACTIVE)
        mailbox.floor = mailbox.last_sequence
        waiting = [Delivery.Outcome.UNREAD, Delivery.Outcome.SET_ASIDE]
        missed = mailbox.deliveries.filter(lane=Delivery.Lane.PEER, outcome__in=waiting).values("event")
        Pairing.objects.filter(user=user, request__event__in=missed).delete()
        Contribution.objects.filter(event__in=missed, outcome=Contribution.Outcome.PENDING).update(
            outcome=Contribution.Outcome.SKIPPED, reason=Delivery.Outcome.BELOW_FLOOR
        )
        peers_mail = Delivery.objects.filter(lane=Delivery.Lane.PEER)
        mailboxes.close(peers_mail, of=user.pk, outcome=Delivery.Outcome.BELOW_FLOOR)
        _match_again(user)


def set_status(mailboxes: Mailboxes, *, user: User, status: User.Status) -> None:
    user.refresh_from_db()
    if user.status == User.Status.RETIRED:
        raise Conflict("This user has retired, which cannot be undone.")
    user.status = status
    user.save(update_fields=["status"])
    mailbox = mailboxes[user.pk]
    mailbox.active = status == User.Status.ACTIVE
    # Taking the claim away cancels a running wake: its settlement will find that it no longer holds it.
    mailbox.execution_id = mailbox.lease_expires_at = None
    mailboxes.reschedule(user.pk)


def _match_again(user: User) -> None:
    own = user.offers.filter(withdrawn=False)
    own.update(matched=False)
    offers.match_later(list(own.values_list("pk", flat=True)))
    requests = user.requests.filter(state=Request.State.OPEN)
    # Peers who woke meanwhile found the asker away, and dropped the request.
    dropped = Delivery.objects.filter(mailbox=OuterRef("user"), event=OuterRef("request__event"), outcome="withdrawn")
    Pairing.objects.filter(Exists(dropped), request__in=requests).delete()
    requests.update(matched=False)
    for pk in requests.values_list("pk", flat=True):
        queue.send_after_commit("network.match_request", str(pk))


def _withdraw_requests_naming(user: User, terms: list[str]) -> None:
    """An open request keeps travelling, so a new never-share term has to stop it. Offers are struck as they leave."""
    for request in user.requests.filter(state=Request.State.OPEN).defer("vector") if terms else ():
        if strike_terms(request.text, terms).removed:
            publishing.end_request(interest_id=request.interest_id, state=Request.State.WITHDRAWN)


def _clean_context(value: str) -> str:
    return clean_text(value, field="private_context", limit=settings.LUCID_MAX_CONTEXT, optional=True)


def _clean_terms(terms: list[str]) -> list[str]:
    if len(terms) > MAX_TERMS:
        raise TooLarge(f"That is {len(terms):,} terms; the limit is {MAX_TERMS}.", field="never_share")
    cleaned = (clean_line(term, field="never_share", optional=True) for term in terms)
    return list(dict.fromkeys(term for term in cleaned if term))
