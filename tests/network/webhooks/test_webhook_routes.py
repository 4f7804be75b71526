import hmac
import re

import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from django.utils import timezone

from lucid.hooks import application
from network.webhooks.managing import create_webhook
from tests.cast import api


def test_the_api_shows_a_token_once_and_only_to_its_owner(owner, outsider, client):
    made = api(owner).post("/api/v1/webhooks/", {"name": "My CI", "scheme": "token"}, "application/json")
    hook = made.json()
    assert (made.status_code, hook["event_type"], hook["sharing"]) == (201, "my-ci", "never")
    token = hook.pop("token")
    assert api(owner).get("/api/v1/webhooks/").json()["results"] == [hook]
    client.post(hook["url"], {"text": "Hi"}, "application/json", headers={"Authorization": f"Bearer {token}"})
    assert [one["text"] for one in api(owner).get("/api/v1/inputs/").json()["results"]] == ["Hi"]
    route = f"/api/v1/webhooks/{hook['id']}/"
    assert api(owner).patch(route, {"event_type": "other"}, "application/json").status_code == 400
    assert [api(user).delete(route).status_code for user in (outsider, owner)] == [404, 204]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"scheme": "md5"}, "scheme"),
        ({"scheme": "stripe"}, "secret"),
        ({"scheme": "standard", "secret": "whsec_not base64!"}, "secret"),
        ({"scheme": "slack", "credential": "Unknown"}, "credential"),
        ({"scheme": "token", "event_type": "two words"}, "event_type"),
    ],
)
def test_bad_input_names_its_field(owner, body, field):
    answer = api(owner).post("/api/v1/webhooks/", {"name": "Hook", **body}, "application/json")
    assert (answer.status_code, list(answer.json()["errors"])) == (400, [field])


def test_the_api_makes_a_missing_secret_and_shows_it_once(owner, client):
    def make(**body):
        return api(owner).post("/api/v1/webhooks/", {"name": "Hook", **body}, "application/json").json()

    hook = make(scheme="github")
    signed = {"X-Hub-Signature-256": f"sha256={hmac.new(hook['secret'].encode(), b'Hi', 'sha256').hexdigest()}"}
    assert client.post(hook["url"], b"Hi", "text/plain", headers=signed).status_code == 200
    assert hook["secret"] not in api(owner).get("/api/v1/webhooks/").text
    assert make(scheme="standard")["secret"].startswith("whsec_")
    for given in ({"secret": "mine"}, {"credential": hook["credential"]}):
        assert make(scheme="github", **given).keys() == hook.keys() - {"secret"}


def test_only_a_chosen_event_type_is_shared(owner, peer):
    wanted = [(owner, "Сборка", ""), (owner, "门铃", ""), (owner, "Door", "webhook"), (peer, "门铃", "")]
    made = [create_webhook(user=user, name=name, scheme="token", event_type=kind)[0] for user, name, kind in wanted]
    assert [hook.event_type for hook in made] == ["webhook", "webhook-2", "webhook", "webhook"]


def test_the_page_makes_one_webhook_however_often_it_is_reloaded(owner, client):
    owner.consented_at = timezone.now()
    owner.save()
    client.force_login(owner)
    form = {"name": "<b>Repo", "scheme": "github", "key": "k", "page": "/webhooks/"}
    (secret,) = re.findall(r"whsec_[^<]+", client.post("/webhooks/new/", form).text)
    assert client.post("/webhooks/new/", form).status_code == 409
    webhook = owner.webhooks.get()
    client.post(f"/hooks/{webhook.pk}/")
    shown = client.get(f"/webhooks/{webhook.pk}/").text
    assert "carried no token or signature" in shown
    assert secret not in shown
    assert "<b>Repo" not in shown


@pytest.fixture
def hook_port(db):
    """Calls the hook port's application. It stays on the test's thread and connection."""

    async def handle(scope, receive, send):
        await application.handle(scope, receive, send)

    @async_to_sync
    async def call(path, token, *chunks, ended=True):
        scope = {"type": "http", "method": "POST", "path": path, "headers": [(b"authorization", b"Bearer " + token)]}
        port = ApplicationCommunicator(handle, scope)
        for chunk in chunks:
            await port.send_input({"type": "http.request", "body": chunk, "more_body": not ended})
        status = (await port.receive_output(20))["status"]
        await port.wait(20)
        return status

    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield call
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_the_hook_port_serves_webhook_addresses_and_nothing_else(owner, hook_port, settings):
    webhook, token = create_webhook(user=owner, name="Door", scheme="token")
    address, token = f"/hooks/{webhook.pk}/", token.encode()
    others = ["/", "/healthz", "/admin/", "/api/v1/me/", "/api/dev/users/", "/static/mark.svg", f"/{webhook.pk}/"]
    assert {hook_port(path, token, b"Hi") for path in others} == {401}
    assert hook_port(address, token, b"Hi") == 200
    settings.LUCID_MAX_WEBHOOK_BYTES = 5
    assert hook_port(address, token, b"1234", b"5678", b"90", ended=False) == 401
    assert [told.text for told in owner.inputs.all()] == ["Hi"]
