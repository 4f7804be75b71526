"""The fixed cast, and ways to move the network along in one process, on the real database."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import factory
import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from agents.brains.protocol import Reason, Usage
from agents.claims import claim_wake
from agents.wakes import run_wake, think
from discovery.interests import save_interest
from network import matching
from network.inputs import tell_agent
from network.mailboxes import listen_now
from network.models import Delivery, Mailbox, User
from network.tokens import issue_token
from network.users import register_user

INTEREST = "I am looking for somewhere to get my broken sewing machine repaired."
NOTE = "The repair cafe behind the library fixes sewing machines for free on Saturday mornings."
OTHER_NOTES = [
    "The haberdashery on the market square services old sewing machines for 30 euros, with a week's wait.",
    "Stitchworks picks up broken sewing machines from your door and brings them back mended.",
    "The college's textile workshop has a technician who repairs sewing machines during term.",
    "A retired mechanic at the flea market sells spare parts and retimes sewing machines while you wait.",
]
UNRELATED = "The ferry to the islands now leaves ten minutes earlier in winter."


class UserFactory(factory.Factory):
    class Meta:
        model = register_user

    display_name = factory.Sequence(lambda n: f"Person {n}")


@pytest.fixture
def owner(db):
    return UserFactory(display_name="Olive")


@pytest.fixture
def peer(db):
    return UserFactory(display_name="Pavel")


@pytest.fixture
def outsider(db):
    return UserFactory(display_name="Ursula")


def ask(user, text=INTEREST, **options):
    return save_interest(user=user, text=text, **options)[0]


def tell(user, text=NOTE, **options):
    return tell_agent(user=user, text=text, **options)[0]


def api(user):
    """Django's test client, sending the user's token. Give `content_type="application/json"` with a body."""
    return Client(headers={"Authorization": f"Bearer {issue_token(user=user, name='Test')}"})


def match():
    """What the matching tasks would do. Returns whether there was anything to match."""
    requests = list(matching.unmatched_requests().values_list("pk", flat=True))
    offers = list(matching.unmatched_offers().values_list("pk", flat=True))
    for pk in requests:
        matching.match_request(request_id=pk)
    matching.match_offers(offer_ids=offers)
    return bool(requests or offers)


def due_soon():
    """Skips the moments in which replies gather and a failed wake waits, and nothing longer."""
    return Mailbox.objects.filter(due_at__lte=timezone.now() + timedelta(seconds=2))


def claim(user):
    due_soon().filter(pk=user.pk).update(due_at=timezone.now())
    return claim_wake(user_id=user.pk)


def stage(user, brain=None):
    """A wake up to, but not including, its settlement: `settle_wake(**stage(user))` finishes it."""
    claimed = claim(user)
    return {"claim": claimed, "staging": think(claim=claimed, brain=brain or Eager())[0]}


def wake(user, brain=None):
    """One wake, if the user is due. With no brain given, the configured one decides."""
    due_soon().filter(pk=user.pk).update(due_at=timezone.now())
    return run_wake(user_id=user.pk, brain=brain)


def settle(brain=None, *, listen=True):
    """Runs matching and wakes until nothing is due. `brain` is a class or function that makes one for each wake."""
    for _ in range(200):
        if listen:
            listen_now()
        matched = match()
        woke = [wake(user, brain and brain()) for user in User.objects.filter(mailbox__in=due_soon())]
        if not matched and not any(woke):
            return
    raise AssertionError("the network keeps spinning")


def outcomes(user, lane=None):
    deliveries = Delivery.objects.filter(mailbox=user.pk).order_by("sequence")
    return list((deliveries if lane is None else deliveries.filter(lane=lane)).values_list("outcome", flat=True))


def together(*functions):
    """Runs each on a connection of its own, all released at once. Needs `django_db(transaction=True)`."""
    barrier = threading.Barrier(len(functions))

    def run(function):
        try:
            connection.ensure_connection()
            barrier.wait(30)
            return function()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(functions)) as pool:
        return list(pool.map(run, functions))


class Eager:
    """A brain with no judgment, for tests of the rules: it sends and reports all that it is shown."""

    def __init__(self):
        self.usage = Usage()
        self.seen = []

    def reflect(self, material, tools):
        self.seen.append(material)
        tools.update_working_note(text=" ".join([material.note, *(r.text or r.verdict for r in material.remarks)]))

    def ask(self, material, tools):
        self.seen.append(material)
        tools.post_shared_message(text=material.last_wording or material.interest)

    def prepare(self, material):
        self.seen.append(material)
        return list(material.passages)

    def answer(self, material, tools):
        self.seen.append(material)
        ids = [offer.id for offer in material.offers]
        for start in range(0, len(ids), 3):
            tools.post_shared_message(offer_ids=ids[start : start + 3])

    def review(self, material, tools):
        self.seen.append(material)
        for source in material.sources:
            tools.report_finding(source_ids=[source.id])


class Dismissive(Eager):
    def review(self, material, tools):
        self.seen.append(material)
        tools.finish_without_action(reason=Reason.IRRELEVANT)
