import base64
import hmac
import json
import time
from datetime import timedelta
from urllib.parse import urlencode
from uuid import uuid4

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from network.inputs import delete_input
from network.models import Delivery
from network.webhooks.managing import create_webhook, rotate_secret
from tests.cast import api

SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
SIGNED = ["github", "stripe", "slack", "standard"]


def sign(scheme, body, secret=SECRET, age=0):
    at = str(int(time.time()) - age)

    def mac(prefix):
        return hmac.digest(secret.encode(), prefix.encode() + body, "sha256").hex()

    if scheme == "standard":
        made = hmac.digest(base64.b64decode(secret[6:]), f"m1.{at}.".encode() + body, "sha256")
        signatures = f"v1,AAAA v1,{base64.b64encode(made).decode()}"
        return {"webhook-id": "m1", "webhook-timestamp": at, "webhook-signature": signatures}
    return {
        "token": {"Authorization": f"Bearer {secret}"},
        "github": {"X-Hub-Signature-256": f"sha256={mac('')}"},
        "stripe": {"Stripe-Signature": f"t={at},v1=00,v1={mac(f'{at}.')}"},
        "slack": {"X-Slack-Request-Timestamp": at, "X-Slack-Signature": f"v0={mac(f'v0:{at}:')}"},
    }[scheme]


def post(webhook, body, headers, kind="application/json"):
    return Client().generic("POST", f"/hooks/{webhook.pk}/", body, kind, headers=headers)


def make(user, scheme="token", **options):
    """The webhook, and a function that calls it properly."""
    options = options if scheme == "token" else {"secret": SECRET, **options}
    webhook, token = create_webhook(user=user, name="Build bot", scheme=scheme, **options)

    def call(body, headers=None, kind="application/json"):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        return post(webhook, body, sign(scheme, body, token or SECRET) | (headers or {}), kind)

    return webhook, call


def told(user):
    return list(user.inputs.order_by("created_at").values_list("text", flat=True))


def emitted(user):
    return user.events.get(kind="webhook-received")


def test_githubs_published_vector(owner):
    webhook, _ = make(owner, "github", secret="It's a Secret to Everybody")
    signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    assert post(webhook, b"Hello, World!", {"X-Hub-Signature-256": signature}).status_code == 200
    assert told(owner) == ["Hello, World!"]


def test_the_published_vector_of_standard_webhooks(owner):
    webhook, _ = make(owner, "standard")
    headers = {
        "webhook-id": "msg_p5jXN8AQM9LWM0D4loKWxJek",
        "webhook-timestamp": "1614265330",
        "webhook-signature": "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
    }
    with time_machine.travel(1614265330):
        assert post(webhook, b'{"test": 2432232314}', headers).status_code == 200
    assert told(owner) == ["test: 2432232314"]


@pytest.mark.parametrize("scheme", SIGNED)
def test_only_a_fresh_signature_of_this_body_is_accepted(owner, scheme):
    webhook, call = make(owner, scheme)
    body = b'{"text": "Hello"}'
    odd = dict.fromkeys(sign(scheme, body), "t=²,v1=é")
    wrong = [{}, odd, sign(scheme, b"other"), sign(scheme, body, "whsec_AAAA")]
    stale = [] if scheme == "github" else [sign(scheme, body, age=310), sign(scheme, body, age=-310)]
    assert {post(webhook, body, headers).status_code for headers in wrong + stale} == {401}
    assert call(body).status_code == 200
    assert told(owner) == ["Hello"]
    assert SECRET not in webhook.credential.secret


def test_a_call_becomes_a_private_input_and_an_event_that_goes_with_it(owner):
    _, call = make(owner, event_type="build.done")
    call({"title": "Build 7 passed", "type": "other"}, {"User-Agent": "ci", "Cookie": "a=b", "X-Api-Key": "k"})
    kept = owner.inputs.get()
    assert (kept.sharing, kept.origin, Delivery.objects.count()) == ("never", "webhook", 0)
    assert (emitted(owner).subject, emitted(owner).text) == (kept.pk, "Build 7 passed")
    assert emitted(owner).payload == {
        "type": "build.done",
        "summary": "Build 7 passed",
        "headers": {"Content-Type": "application/json", "User-Agent": "ci"},
        "payload": {"title": "Build 7 passed", "type": "other"},
    }
    delete_input(told=kept)
    assert (emitted(owner).text, emitted(owner).payload) == ("", {})


def test_every_refusal_looks_the_same_and_the_owner_sees_why(owner, settings):
    settings.LUCID_MAX_WEBHOOK_BYTES, settings.LUCID_WEBHOOK_CALLS_PER_MINUTE = 50, 1
    webhook, call = make(owner)
    with time_machine.travel(timezone.now(), tick=False):
        assert call(b"first").status_code == 200
        answers = [call(b"second"), call(b"x" * 51), post(webhook, b"", {}), post(webhook, b"", sign("token", b""))]
    answers += [Client().get(f"/hooks/{webhook.pk}/"), Client().post(f"/hooks/{uuid4()}/"), Client().post("/hooks/x")]
    assert len({(answer.status_code, answer.content, tuple(answer.items())) for answer in answers}) == 1
    assert answers[0].status_code == 401
    seen = api(owner).get(f"/api/v1/webhooks/{webhook.pk}/").json()["refusals"]
    reasons = ["too-fast", "too-large", "unsigned", "wrong-secret", "not-post"]
    assert {one["reason"]: one["count"] for one in seen} == dict.fromkeys(reasons, 1)
    assert told(owner) == ["first"]


@pytest.mark.parametrize(("deduplicate", "expected"), [(True, 2), (False, 3)])
def test_a_resend_is_known_by_its_id(owner, deduplicate, expected):
    _, call = make(owner, "github", deduplicate=deduplicate)
    assert [call(b"same", {"X-GitHub-Delivery": one}).status_code for one in "aab"] == [200] * 3
    assert len(told(owner)) == owner.events.filter(kind="webhook-received").count() == expected


def test_without_an_id_only_a_quick_repeat_is_a_resend(owner):
    _, call = make(owner)
    assert [call(b"Ding").json()["duplicate"] for _ in range(2)] == [False, True]
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        assert call(b"Ding").json() == {"duplicate": False}


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (rb'{"text": "a\u0000b\ud800", "\u0000": [NaN, 1e999]}', "a\ufffdb\ufffd"),
        (b"", "“Build bot” was called."),
        (b"null", "“Build bot” was called."),
        (b"[" * 5000 + b"]" * 5000, "“Build bot” was called."),
        (b'{"cut": "sho', '{"cut": "sho'),
        ("Café fermé".encode("utf-16"), "Café fermé"),
        (b"y" * 30_000, "y" * 19_999 + "…"),
        (b'{"door": {"is_open": true}, "api_key": "k"}', "door is open: True"),
    ],
    ids=range(8),
)
def test_any_body_is_stored(owner, body, text):
    assert make(owner)[1](body).status_code == 200
    assert told(owner) == [text]


def test_a_github_form_gets_a_summary(owner):
    issue = {"number": 4, "title": "Slow start", "body": "It takes a minute.", "html_url": "https://example.org/4"}
    payload = {"action": "opened", "issue": issue, "sender": {"login": "ada"}, "repository": {"full_name": "a/b"}}
    body = urlencode({"payload": json.dumps(payload)}).encode()
    make(owner, "github")[1](body, {"X-GitHub-Event": "issues"}, "application/x-www-form-urlencoded")
    assert told(owner) == ["ada opened issue #4 in a/b: Slow start\nIt takes a minute.\nhttps://example.org/4"]
    assert emitted(owner).payload["payload"] == payload


def test_slack_is_echoed_only_once_verified_and_its_markup_is_read(owner):
    webhook, call = make(owner, "slack")
    challenge = {"type": "url_verification", "challenge": "abc"}
    assert b"abc" not in post(webhook, json.dumps(challenge).encode(), {}).content
    assert call(challenge).json() == {"challenge": "abc"}
    for retry in range(2):
        text = "Q&amp;A in <#C1|general>: <https://example.org|notes>"
        call({"token": "old", "event_id": "Ev1", "try": retry, "event": {"text": text}})
    assert told(owner) == ["Q&A in #general: notes (https://example.org)"]
    assert "token" not in emitted(owner).payload["payload"]


def test_rotation_ends_the_old_token_at_once_or_after_a_day(owner):
    webhook, call = make(owner)
    second = rotate_secret(webhook=webhook)
    third = rotate_secret(webhook=webhook, overlap=True)

    def statuses():
        return [post(webhook, b"Hi", sign("token", b"", token)).status_code for token in (second, third)]

    assert (call(b"Hi").status_code, statuses()) == (401, [200, 200])
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert statuses() == [401, 200]


def test_a_named_credential_is_stored_once_and_rotates_for_all(owner):
    first, _ = make(owner, "github", credential="Ours")
    second, call = make(owner, "github", credential="Ours", secret="")
    assert call(b"Hi").status_code == 200
    rotate_secret(webhook=first, secret="new")
    assert (call(b"Hi").status_code, post(second, b"Ho", sign("github", b"Ho", "new")).status_code) == (401, 200)
    assert owner.credentials.count() == 1
