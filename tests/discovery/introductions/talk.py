"""Short ways to talk in a thread, and to read it as one of its users."""

import io
import zipfile

from django.test import Client
from django.utils import timezone

from discovery.introductions.access import own_introductions
from discovery.introductions.projections import describe_threads
from discovery.introductions.turns import start_introduction, take_turn
from lucid.accounts import export_account
from network.models import User
from tests.cast import Eager, api, ask, settle

QUESTION = "Do they also fix overlockers?"
ANSWER = "Yes, but bring your own thread."
SENSITIVE = "I was diagnosed with depression and need a therapist."


def start(finding, text=QUESTION, **options):
    peer_id = finding.citations.first().author_id
    turn, _ = start_introduction(finding=finding, peer_id=peer_id, text=text, **options)
    settle(Eager)
    return turn.introduction


def say(user, thread, text="", **options):
    turn, _ = take_turn(introduction=thread, user=user, text=text, **options)
    settle(Eager)
    return turn


def another_finding(user, text="Who can mend an old sewing machine that skips stitches?"):
    interest = ask(user, text)
    settle(Eager)
    return interest.findings.get()


def threads(user):
    return describe_threads(viewer=user, introductions=own_introductions(viewer=user))


def view(user, thread):
    return next(one for one in threads(user) if one.id == thread.pk)


def texts(user, thread):
    return [(turn.mine, turn.text) for turn in view(user, thread).turns]


def browser(user):
    User.objects.filter(pk=user.pk).update(consented_at=timezone.now())
    client = Client()
    client.force_login(user)
    return client


def exported(user):
    export_account(user=user, to=(file := io.BytesIO()))
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def all_that_is_shown(user):
    addresses = ["/", "/conversations/", "/settings/", "/outbox/", "/activity/"]
    pages = [browser(user).get(a) for a in addresses + [f"/conversations/{t.id}/" for t in threads(user)]]
    pages += [api(user).get(f"/api/v1/{route}/") for route in ("introductions", "blocks", "outbox")]
    assert {page.status_code for page in pages} == {200}
    return "\n".join([*(page.content.decode() for page in pages), *exported(user).values()])
