"""This app's share of a user's export and erasure."""

from typing import Any

from django.db.models import Q

from network import events, offers, publishing
from network.mailboxes import Mailboxes
from network.models import Block, Contribution, Delivery, Event, Input, Message, Offer, Request, SignInLink, Token, User

EXPORTED = (User, Event, Input, Offer, Request, Message, Token, Block)
ERASED = (User, Event, Input, Offer, Request, Message, Contribution, Delivery, Token, SignInLink, Block)


def export(user: User) -> dict[str, Any]:
    profile = ["id", "kind", "display_name", "email", "time_zone", "private_context", "sharing", "never_share"]
    return {
        "profile.json": User.objects.values(*profile, "consented_at", "created_at").get(pk=user.pk),
        "inputs.json": user.inputs.order_by("created_at").values("id", "text", "sharing", "origin", "created_at"),
        "offers.json": user.offers.order_by("created_at").values("id", "input_id", "text", "removed", "withdrawn"),
        "requests.json": user.requests.order_by("created_at").values("interest_id", "text", "state", "created_at"),
        "outbox.json": user.messages.order_by("created_at").values(
            "id", "role", "state", "text", "removed", "created_at"
        ),
        # A payload can name the peer behind a nameless request, so only the user's own words are given.
        "events.json": user.events.exclude(kind=Event.Kind.USER_JOINED)
        .order_by("created_at")
        .values("id", "kind", "text", "reply_to", "sources", "created_at"),
        "tokens.json": user.tokens.order_by("created_at").values("name", "may_share", "created_at"),
    }


def erase(mailboxes: Mailboxes, user: User) -> None:
    for interest_id in user.requests.filter(state=Request.State.OPEN).values_list("interest_id", flat=True):
        publishing.end_request(interest_id=interest_id, state=Request.State.WITHDRAWN)
    user.requests.update(text="")
    offers.withdraw(user.offers.all())
    Contribution.objects.filter(author=user).update(text="")
    user.messages.filter(state=Message.State.HELD).update(state=Message.State.WITHDRAWN)
    user.messages.update(text="", removed=[])
    user.inputs.all().delete()
    events.blank(user.events.all())
    mailboxes.close(Delivery.objects.all(), of=user.pk, outcome=Delivery.Outcome.WITHDRAWN)
    user.tokens.all().delete()
    SignInLink.objects.filter(user=user).delete()
    Block.objects.filter(Q(user=user) | Q(peer=user)).delete()
    user.display_name = user.email = user.private_context = ""
    user.never_share, user.time_zone, user.registration_key, user.last_login = [], "UTC", None, None
    user.is_staff = user.is_local = False
    # A new unusable password also ends every session.
    user.set_unusable_password()
    user.save()
