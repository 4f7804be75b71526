"""How much the workers get through, each time beside the bare thing that they are built on."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import django
import numpy as np
from django.conf import settings
from django.db.models import Max, Min

from agents.models import Wake
from lucid.trials import filler
from lucid.trials.figures import Figure
from lucid.trials.rig import Rig
from network import queue
from network.encoder import encode
from network.mailboxes import locked
from network.models import Delivery, Mailbox, Message, Offer, Request, User
from network.nearest import CROWD
from network.users import disable_user
from simulator.world import load_world

WAKES = 600
TASKS = 3000
INPUTS = 400
# Near enough for the brain to be asked, and too far for a reply.
FAINT = 0.25


def wakes_per_second(rig: Rig) -> Iterator[Figure]:
    def send_tasks() -> None:
        for _ in range(TASKS):
            queue.send_after_commit("lucid.one_query")

    started = _release_at_once(rig, send_tasks)
    rig.require(lambda: not queue.waiting_tasks(queue.LIVE), what="the tasks")
    bare = TASKS / (time.time() - started)
    for name, relevant, share in (("quiet", False, 5), ("with a reply", True, 8)):
        rate, replies = _answer_rate(rig, relevant=relevant)
        yield Figure(
            f"Wakes per second, {name}",
            f"{rate:.0f} ({replies} of {WAKES} replied), 1/{bare / rate:.1f} of the baseline",
            f"{bare:.0f} one-query tasks",
            f"≥ 1/{share}",
            rate * share >= bare and replies == WAKES * relevant,
        )


def inputs_per_second(rig: Rig) -> Iterator[Figure]:
    notes = [item.text for name in ("everyday", "workplace") for item in load_world(name).items]
    texts = [f"{notes[number % len(notes)]} Seen on day {number}." for number in range(INPUTS)]
    workers = settings.LUCID_WORKERS
    with ProcessPoolExecutor(workers, get_context("spawn"), initializer=django.setup) as pool:
        list(pool.map(encode, [[f"Warming up {n}." for n in range(50)]] * workers * 2))
        began = time.perf_counter()
        list(pool.map(encode, [texts[start : start + 50] for start in range(0, INPUTS, 50)]))
        bare = INPUTS / (time.perf_counter() - began)
    owners = filler.add_users(2 * workers)

    def deliver() -> None:
        for number, owner in enumerate(owners):
            own = texts[number :: len(owners)]
            with locked(owner.pk) as mailboxes:
                for told in filler.add_inputs([owner] * len(own), own):
                    mailboxes.deliver(told.event, to=owner.pk, lane=Delivery.Lane.INPUT)

    started = _release_at_once(rig, deliver)
    mail = Delivery.objects.filter(mailbox__in=[owner.pk for owner in owners], lane=Delivery.Lane.INPUT)
    rig.require(lambda: not mail.filter(outcome=Delivery.Outcome.UNREAD).exists(), what="the inputs", poll=0.25)
    rate = INPUTS / (mail.aggregate(last=Max("handled_at"))["last"].timestamp() - started)
    # What the offers go on to cause is no part of this figure, and would weigh on the next.
    for owner in owners:
        disable_user(user=owner)
    rig.settle()
    yield Figure(
        "Inputs made searchable per second, in bulk",
        f"{rate:.1f}, {rate / bare:.0%} of the baseline",
        f"{bare:.1f} texts in the bare encoder, batched, in as many processes",
        "≥ 55%",
        rate >= 0.55 * bare,
    )


def _answer_rate(rig: Rig, *, relevant: bool) -> tuple[float, int]:
    """Each of many users gets one request, whose vector is that of one of their offers, or faintly like it."""
    offers = list(Offer.objects.filter(text__startswith="Filler").order_by("user").distinct("user")[:WAKES])
    askers: list[User] = filler.add_users(WAKES)
    Mailbox.objects.filter(user__in=askers).update(paused=True)
    noise = np.random.default_rng(0).normal(size=(WAKES, len(offers[0].vector))).astype(np.float32)
    noise /= np.linalg.norm(noise, axis=1)[:, None]
    cosine = 1 if relevant else FAINT
    vectors = [
        cosine * offer.vector + (1 - cosine**2) ** 0.5 * other for offer, other in zip(offers, noise, strict=True)
    ]
    requests = filler.add_requests(askers, iter(vectors), text="A filler note, please.")
    Request.objects.filter(pk__in=[request.pk for request in requests]).update(crowd=[FAINT] * CROWD)
    first = (Wake.objects.aggregate(last=Max("pk"))["last"] or 0) + 1

    def deliver() -> None:
        with locked(*(offer.user_id for offer in offers)) as mailboxes:
            for offer, request in zip(offers, requests, strict=True):
                mailboxes.deliver(request.event, to=offer.user_id, lane=Delivery.Lane.PEER)

    _release_at_once(rig, deliver)
    rig.require(lambda: not queue.waiting_tasks(queue.LIVE), what="the wakes", poll=0.25)
    rig.settle()
    span = Wake.objects.filter(pk__gte=first).aggregate(began=Min("started_at"), ended=Max("finished_at"))
    replies = Message.objects.filter(request__in=requests, role=Message.Role.REPLY).count()
    for request in requests:
        request.state, request.vector = request.State.WITHDRAWN, None
        request.save(update_fields=["state", "vector"])
    return WAKES / (span["ended"] - span["began"]).total_seconds(), replies


def _release_at_once(rig: Rig, enqueue: Callable[[], None]) -> float:
    """The worker waits while the work is queued, so that queueing it is not measured. Returns when it went on."""
    worker = rig.child("worker").process
    worker.suspend()
    try:
        enqueue()
    finally:
        worker.resume()
    return time.time()
