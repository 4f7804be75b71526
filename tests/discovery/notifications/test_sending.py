import json
from datetime import UTC, datetime, time, timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.datastructures import CaseInsensitiveMapping

from discovery.findings import mark_finding
from discovery.interests import delete_interest
from discovery.models import Finding
from discovery.notifications import hours, sending
from discovery.notifications.atom import issue_feed
from discovery.notifications.carriers import webhook
from discovery.notifications.channels import add_channel, turn_off, turn_on
from discovery.notifications.discretion import set_discreet
from discovery.notifications.models import Hours
from discovery.notifications.notices import dismiss_notice, notify
from network.models import User
from network.outbox import decline_message
from network.users import update_profile
from network.webhooks.signatures import verify
from tests.cast import NOTE, Eager, UserFactory, ask, settle, tell, together
from tests.discovery.introductions.talk import ANSWER, QUESTION, browser, say, start
from tests.discovery.notifications.telling import find, hook, sweep
from tests.plants import tables

LATER = timedelta(minutes=2)


def test_a_finding_reaches_mail_a_webhook_and_an_app_once(owner, peer, smtp, receiver, clock):
    owner.email = "olive@example.org"
    owner.save()
    add_channel(user=owner, kind="email", pace="at-once")
    _, secret = add_channel(user=owner, kind="webhook", address=f"{receiver.url}/in", pace="at-once")
    add_channel(user=owner, kind="apprise", address=f"ntfy://127.0.0.1:{receiver.port}/news", pace="at-once")
    assert sweep() == 0
    tell(peer)
    ask(owner)
    settle(Eager)

    assert sweep() == 3
    clock.shift(LATER)
    assert sweep() == 0

    (mail,), (to_app, to_hook) = smtp.messages, sorted(receiver.requests, key=lambda request: request.path)
    assert (mail["To"], mail["Subject"]) == ("olive@example.org", "Lucid: 1 new finding")
    for text in (mail.get_body(("plain",)).get_content(), json.loads(to_app.body)["message"], to_hook.body.decode()):
        assert all(part in text for part in (NOTE, "From Pavel", f"/findings/{owner.findings.get().pk}/"))
    verify(
        scheme="standard", secrets=[secret], headers=CaseInsensitiveMapping(dict(to_hook.headers)), body=to_hook.body
    )
    own_tables = [rows for name, rows in tables().items() if name.startswith("notifications_")]
    assert [word for word in ("sewing", "Pavel", secret, str(receiver.url)) if word in str(own_tables)] == []


def test_the_published_signature_vector():
    signed = webhook.sign(
        secret="whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
        id="msg_p5jXN8AQM9LWM0D4loKWxJek",
        timestamp="1614265330",
        body=b'{"test": 2432232314}',
    )
    assert signed["webhook-signature"] == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_history_is_not_announced_but_a_row_that_commits_late_is(clock, owner, interest, receiver):
    find(interest, "Before the channel.")
    channel = hook(owner, receiver)
    first = find(interest, "First.")
    sweep()
    late = find(interest, "Begun earlier, committed later.")
    Finding.objects.filter(pk=late.pk).update(created_at=first.created_at - timedelta(microseconds=1))
    assert sweep() == 0, "at most one a minute"
    clock.shift(LATER)
    sweep()
    turn_off(channel=channel)
    find(interest, "While it was off.")
    turn_on(channel=channel)
    sweep()

    assert receiver.texts() == [["First."], ["Begun earlier, committed later."]]


def test_a_failure_is_shown_and_retried_without_what_was_read_or_erased(clock, owner, interest, receiver):
    channel, other = hook(owner, receiver), ask(owner, "Who lends ladders?")
    find(interest, "Kept.")
    read = find(interest, "Read.")
    find(other, "Erased.")
    receiver.status, waits = 500, []
    for _ in range(11):
        assert (sweep(), sweep()) == (1, 0)
        channel.refresh_from_db()
        waits.append(round((channel.not_before - timezone.now()).total_seconds() / 60))
        clock.move_to(channel.not_before + timedelta(seconds=1))
    assert waits == [1, 2, 4, 8, 16, 32, 64, 128, 256, 360, 360]
    assert all("the error 500" in browser(owner).get(page).text for page in ("/", "/notifications/"))

    mark_finding(finding=read, state="read")
    delete_interest(interest=other)
    receiver.status = 204
    sweep()

    assert receiver.texts()[-1] == ["Kept."]
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 1
    assert "the error 500" not in browser(owner).get("/").text


def test_a_receiver_that_is_gone_is_turned_off_and_shown(owner, interest, receiver):
    channel, receiver.status = hook(owner, receiver), 410
    find(interest)
    sweep()
    channel.refresh_from_db()
    assert (channel.state, "410" in channel.failure) == ("off", True)


def test_a_dead_workers_lease_runs_out_and_its_late_report_is_ignored(clock, owner, interest, receiver):
    channel = hook(owner, receiver)
    find(interest)
    dead = sending.claim_channel(channel_id=channel.pk)
    assert sweep() == 0
    clock.shift(sending.LEASE + LATER)
    sweep()
    sending.settle_channel(claimed=dead, sent=True, failure=sending.NotSent("Late."))

    channel.refresh_from_db()
    assert (receiver.texts(), channel.failure) == ([[NOTE]], "")


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_send_once_and_outside_a_transaction(owner, interest, receiver, monkeypatch):
    channel, send, inside = hook(owner, receiver), webhook.send, []
    monkeypatch.setattr(webhook, "send", lambda **given: (inside.append(connection.in_atomic_block), send(**given)))
    find(interest)
    together(*[lambda: sending.send_news(channel_id=channel.pk)] * 4)
    assert (receiver.texts(), inside) == ([[NOTE]], [False])


def test_a_task_is_queued_once_and_again_if_lost(clock, owner, interest, receiver, django_capture_on_commit_callbacks):
    hook(owner, receiver)
    find(interest)
    queued = []
    for wait in (0, 15, 120):
        clock.shift(wait)
        with django_capture_on_commit_callbacks() as tasks:
            sending.queue_due_channels()
        queued.append(len(tasks))
    assert queued == [1, 0, 1]


def test_an_idle_sweep_makes_two_queries_however_many_channels(receiver, db):
    for _ in range(2):
        for _ in range(3):
            hook(UserFactory(), receiver)
        with CaptureQueriesContext(connection) as queries:
            sending.queue_due_channels()
        assert len(queries) == 2


def test_a_disabled_user_is_sent_nothing(owner, interest, receiver):
    hook(owner, receiver)
    find(interest)
    User.objects.filter(pk=owner.pk).update(status="disabled")
    assert sweep() == 0


def test_a_digest_comes_once_a_day_when_there_is_news_and_waits_out_quiet_hours(clock, owner, interest, receiver):
    update_profile(user=owner, time_zone="Asia/Tokyo")  # It is 21:00 there.
    hours.set_hours(user=owner, digest_at="06:00", quiet_from="22:00", quiet_until="07:00")
    hook(owner, receiver, "digest")
    news, sent = {0: "Evening.", 1: "Night.", 12: "Morning.", 63: "After a day with nothing."}, []
    for hour in range(90):
        if hour in news:
            find(interest, news[hour])
        sent += [hour] * sweep()
        clock.shift(3600)
    assert sent == [10, 34, 82]
    assert receiver.texts() == [["Night.", "Evening."], ["Morning."], ["After a day with nothing."]]


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def in_oslo(**times):
    user = User(time_zone="Europe/Oslo")
    user.hours = Hours(**times)
    return user


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("2027-03-27 12:00", ["2027-03-27 01:30", "2027-03-28 01:30", "2027-03-29 00:30"]),
        ("2027-10-30 12:00", ["2027-10-30 00:30", "2027-10-31 00:30", "2027-11-01 01:30"]),
    ],
)
def test_a_skipped_or_repeated_time_gives_one_digest(start, expected):
    user = in_oslo(digest_at=time(2, 30))
    seen = {hours.latest_digest_time(user, at(start) + timedelta(minutes=10 * step)) for step in range(288)}
    assert sorted(seen) == [at(one) for one in expected]


def test_quiet_hours_follow_the_wall_clock_across_midnight_and_a_change():
    night, noon = in_oslo(quiet_from=time(22), quiet_until=time(7)), in_oslo(quiet_from=time(12), quiet_until=time(13))
    edges = ["2027-03-27 20:59", "2027-03-27 21:00", "2027-03-28 04:59", "2027-03-28 05:00"]
    assert [hours.is_quiet(night, at(one)) for one in edges] == [False, True, True, False]
    assert [hours.is_quiet(noon, at(f"2027-03-28 {hour:02}:00")) for hour in (9, 10, 11)] == [False, True, False]


def test_a_held_message_is_announced_without_its_words_unless_decided(clock, owner, receiver):
    hook(owner, receiver)
    for text in ("Who teaches the accordion?", "Who lends ladders?"):
        ask(owner, text, sharing="ask")
    settle(Eager)
    decline_message(message=owner.messages.get(text__contains="ladders"))
    sweep()
    assert [[(item["kind"], item["text"]) for item in items] for items in receiver.items()] == [[("held", "")]]
    assert b"accordion" not in receiver.requests[0].body


def test_a_conversation_names_no_asker_and_only_the_askers_side_is_discreet(clock, owner, peer, interest, receiver):
    tell(peer)
    settle(Eager)
    set_discreet(interest=interest, discreet=True)
    hook(owner, receiver)
    hook(peer, receiver)
    thread = start(owner.findings.get())
    sweep()
    say(peer, thread, ANSWER)
    sweep()

    told = [[(item["kind"], item["text"]) for item in items] for items in receiver.items()]
    assert told == [[("introduction", QUESTION)], [("discreet", "")]]
    assert b"Olive" not in receiver.requests[0].body


def test_a_discreet_interest_says_only_that_there_is_something(owner, peer, smtp, receiver):
    owner.email = "olive@example.org"
    owner.save()
    add_channel(user=owner, kind="email", pace="at-once")
    hook(owner, receiver)
    add_channel(user=owner, kind="apprise", address=f"ntfy://127.0.0.1:{receiver.port}/news", pace="at-once")
    interest = ask(owner, sharing="ask")
    settle(Eager)
    findings = [find(interest, author=peer), find(interest, payload={"feed": "Sewing", "link": "https://sewing.test"})]
    notify(user=owner, text="About sewing.", key="a", interest_id=interest.pk)
    set_discreet(interest=interest, discreet=True)
    sweep()

    (mail,) = smtp.messages
    said = [f"{mail['Subject']} {mail.get_body((form,)).get_content()}" for form in ("plain", "html")]
    said += [request.body.decode() for request in receiver.requests]
    assert [text.count("There is something new in Lucid.") for text in said] == [1] * 4
    said.append(Client().get(issue_feed(user=owner)).text)
    assert "There is something new in Lucid." in said[-1]
    telling = ["sewing", "pavel", "finding", "approv", "notice", *(str(one.pk) for one in [interest, *findings])]
    assert [word for word in telling for text in said if word in text.lower()] == []


def test_a_notice_is_recorded_once_shown_sent_and_dismissed(clock, owner, interest, receiver):
    notify(user=owner, text="Water the <b>ferns</b>.", key="monday")
    assert "Water the &lt;b&gt;ferns" in browser(owner).get("/").text
    dismiss_notice(notice=owner.notices.get())
    hook(owner, receiver)
    for key in ("monday", "tuesday", "tuesday"):
        notify(user=owner, text=f"It is {key}.", key=key, interest_id=interest.pk)
    sweep()

    assert receiver.texts() == [["It is tuesday."]]
    delete_interest(interest=interest)
    assert list(owner.notices.values_list("text", flat=True)) == [""]
