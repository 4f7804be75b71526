"""What one person waits for: a first finding, on a quiet network and behind a backlog, and their workspace."""

import time
from collections.abc import Iterator
from itertools import cycle, islice, repeat
from statistics import median
from uuid import uuid4

from django.conf import settings
from django.db import transaction

from agents.models import Wake
from discovery.findings import record_finding
from discovery.interests import delete_interest
from discovery.models import Finding, Interest
from lucid.trials import filler
from lucid.trials.figures import Figure, p95
from lucid.trials.rig import Rig
from network.disclosure import minimise
from network.encoder import encode
from network.mailboxes import locked
from network.matching import match_request
from network.models import Contribution, Delivery, Event, Offer, Request, User
from network.users import register_user
from simulator.world import load_world

PROBES = 20
BACKLOG = 10_000
BACKLOG_PROBES = 8
HISTORY = 5_000
PAGE_LOADS = 60
SETTLING_IN = 20


def probes(mark: str) -> list[str]:
    """Needs that the network can answer. The mark keeps any process from remembering their vectors."""
    world = load_world("everyday")
    answerable = {need for need, _ in world.helpful}
    return [f"{need.text} {mark}" for need in world.needs if need.id in answerable]


def save_and_wait(rig: Rig, text: str, *, backlog: bool = False) -> tuple[float | None, int]:
    """The seconds from saving to the first finding, if there is one, and the wakes that it all took."""
    user, before = rig.lucid.register(uuid4().hex, "Asker"), Wake.objects.count()
    started = time.time()
    interest = Interest.objects.get(pk=rig.lucid.save_interest(user, text))
    findings = Finding.objects.filter(interest=interest)
    if backlog:
        rig.wait(findings.exists, seconds=30)
    else:
        time.sleep(0.5)  # Looking any sooner would take the processor from what is measured.
        rig.settle()
    first = findings.order_by("created_at").first()
    wakes = Wake.objects.count() - before
    delete_interest(interest=interest)
    return (first.created_at.timestamp() - started if first else None), wakes


def one_request(rig: Rig, *, users: int, medians: list[float]) -> Iterator[Figure]:
    for text in probes(f"Warming up at {users}.")[-4:]:
        save_and_wait(rig, text)
    texts = probes("Thanks." if len(medians) else "Thank you.")[:PROBES]
    runs = [save_and_wait(rig, text) for text in texts]
    times, wakes = [took for took, _ in runs if took is not None], [count for _, count in runs]
    yield Figure(
        "Wakes from publishing one request",
        f"median {median(wakes):.0f}, most {max(wakes)}",
        f"{_woken_by_everyone():,} mailboxes due with LUCID_ROUTING=everyone",
        "≤ 25",
        max(wakes) <= 25,
    )
    medians.append(median(times))
    growth = medians[-1] / medians[0]
    yield Figure(
        "Saved interest to first finding",
        f"median {medians[-1]:.2f} s, p95 {p95(times):.2f} s ({len(times)} of {PROBES} got one)"
        + (f", {growth:.2f}× the small size" if len(medians) > 1 else ""),
        f"{median(map(_model_time, texts)):.2f} s in the gate and the encoder",
        "median ≤ 1 s, p95 ≤ 3 s, ≤ 1.5× the small size",
        medians[-1] <= 1 and p95(times) <= 3 and growth <= 1.5,
    )


def behind_a_backlog(rig: Rig) -> Iterator[Figure]:
    texts = list(islice((text for text in probes("Cheers.") if save_and_wait(rig, text)[0]), BACKLOG_PROBES))
    notes = [item.text for item in load_world("everyday").items]
    owners = filler.add_users(20)
    for number, owner in enumerate(owners):
        # Each has notes of their own. Twenty users with the same ones would make a crowd that nobody stands out from.
        own = [
            f"{note} Entry {n}."
            for n, note in enumerate(islice(cycle(notes[number :: len(owners)]), BACKLOG // len(owners)))
        ]
        with locked(owner.pk) as mailboxes:
            for told in filler.add_inputs([owner] * len(own), own):
                mailboxes.deliver(told.event, to=owner.pk, lane=Delivery.Lane.INPUT)
    times = [save_and_wait(rig, text, backlog=True)[0] or float("inf") for text in texts]
    left = Delivery.objects.filter(
        mailbox__in=[owner.pk for owner in owners], outcome="unread", lane=Delivery.Lane.INPUT
    )
    remaining = left.count()
    yield Figure(
        f"A person's own save behind {BACKLOG:,} inputs",
        f"first finding in median {median(times):.1f} s, longest {max(times):.1f} s ({remaining:,} were left)",
        "",
        "≤ 5 s",
        max(times) <= 5,
    )


def workspace(rig: Rig) -> Iterator[Figure]:
    user = _user_with_history()
    with rig.browser(user) as http:

        def milliseconds(path: str, status: int = 200) -> float:
            responses = [http.get(path) for _ in range(PAGE_LOADS + 5)][5:]
            assert {response.status_code for response in responses} == {status}, path
            return p95([response.elapsed.total_seconds() * 1000 for response in responses])

        # A first visit starts background work, such as indexing the user's own notes, which is let finish.
        http.get(interest_page := f"/interests/{user.interests.earliest('created_at').pk}/")
        rig.wait(lambda: False, seconds=SETTLING_IN)
        home, interest = milliseconds("/"), milliseconds(interest_page)
        empty = milliseconds("/api/", 404)
    yield Figure(
        f"Workspace with {user.events.count():,} events of history",
        f"p95 {home:.0f} ms for Home, {interest:.0f} ms for an interest",
        f"{empty:.0f} ms for a view that does nothing",
        "p95 ≤ 100 ms",
        max(home, interest) <= 100,
    )


@transaction.atomic
def _user_with_history() -> User:
    """Ten interests, a thousand findings, and inputs for the rest."""
    user, (peer,) = register_user(display_name="Reader", context_approved=True), filler.add_users(1)
    vector = encode(["Filler finding."])[0]
    requests = filler.add_requests([user] * 10, iter([vector] * 10))
    interests = Interest.objects.in_bulk([request.interest_id for request in requests])
    for number in range(1000):
        request, text = requests[number % 10], f"Filler finding {number}."
        event = Event.objects.create(kind=Event.Kind.AMBIENT_CONTRIBUTED, author=peer, subject=request.interest_id)
        source = Contribution.objects.create(
            event=event, author=peer, recipient=user, interest_id=request.interest_id, request=request, text=text
        )
        interest = interests[request.interest_id]
        record_finding(finding_id=uuid4(), interest=interest, sources=[source], text=text, speaks_to="", vector=vector)
    rest = HISTORY - user.events.count()
    filler.add_offers([user] * rest, ["Filler note."] * rest, repeat(vector))
    return user


def _model_time(text: str) -> float:
    started = time.perf_counter()
    encode([minimise([f"Hello. {text}"], purpose="request")[0].text])
    return time.perf_counter() - started


def _woken_by_everyone() -> int:
    """Counted in a transaction that is rolled back, so that nobody does wake."""
    with transaction.atomic():
        (request,) = filler.add_requests(filler.add_users(1), iter([Offer.objects.exclude(vector=None)[0].vector]))
        Request.objects.filter(pk=request.pk).update(matched=False)
        settings.LUCID_ROUTING = "everyone"
        try:
            match_request(request_id=request.pk)
        finally:
            settings.LUCID_ROUTING = "matched"
        woken = Delivery.objects.filter(event=request.event_id).count()
        transaction.set_rollback(True)
    return woken
