"""Every check passes on sound data, and fails on the damage that it is for."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from discovery.models import Citation, Interest
from discovery.notes import give_guidance
from lucid.audit import CHECKS, audit
from network.models import Contribution, Delivery, Input, Mailbox, Message, Offer, User
from tests.cast import OTHER_NOTES, Eager, ask, settle, tell


def deliveries(kind):
    return Delivery.objects.filter(event__kind=kind)


def unread(rows):
    rows.update(outcome="unread", handled_at=None)


def copy(row, **changes):
    row.pk, row._state.adding = uuid4(), True
    vars(row).update(changes)
    row.save()


DAMAGE = [
    lambda: Mailbox.objects.update(last_sequence=1),
    lambda: (unread(deliveries("reply-sent")), Mailbox.objects.update(floor=F("last_sequence"))),
    lambda: Mailbox.objects.update(execution_id=uuid4(), lease_expires_at=timezone.now()),
    lambda: unread(deliveries("input-told")),
    lambda: deliveries("input-told").delete(),
    lambda: Offer.objects.all().delete(),
    lambda: copy(Offer.objects.first()),
    lambda: deliveries("reply-sent").delete(),
    lambda: Mailbox.objects.update(execution_id=uuid4(), lease_expires_at=timezone.now() - timedelta(hours=1)),
    lambda: Contribution.objects.update(outcome="pending"),
    lambda: Message.objects.filter(role="request").delete(),
    lambda: deliveries("interest-saved").update(outcome="noted"),
    lambda: deliveries("request-published").delete(),
    lambda: copy(Contribution.objects.first(), request_id=None),
    lambda: Citation.objects.all().delete(),
    lambda: Citation.objects.update(gist="same"),
    lambda: Offer.objects.update(user=Interest.objects.get().user),
    lambda: User.objects.update(status="retired"),
    lambda: Input.objects.update(sharing="never"),
    lambda: Interest.objects.update(state="closed"),
]


def test_each_check_finds_its_damage_and_none_finds_any_in_sound_data(owner, peer):
    tell(peer)
    tell(peer, OTHER_NOTES[0])
    give_guidance(interest=ask(owner), text="Nearby only.")
    settle(Eager)
    assert audit() == {}
    for rule, damage in zip(CHECKS, DAMAGE, strict=True):
        with transaction.atomic():
            damage()
            assert rule in audit()
            transaction.set_rollback(True)
    DAMAGE[0]()
    with pytest.raises(CommandError, match="1 of 20 checks failed"):
        call_command("audit")
