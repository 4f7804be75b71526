import json

import anyio
import httpx2
import pytest

from lucid.asgi import application
from network.models import User
from network.tokens import issue_token

PING = '{"jsonrpc": "2.0", "id": 1, "method": "ping"}'


def send(body=PING, *, token="", method="POST", path="/mcp", **headers):
    async def run():
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(application)) as client:
            sent = {"Authorization": f"Bearer {token}", "Content-Type": "application/json", **headers}
            return await client.request(method, f"https://lucid.example.org{path}", content=body, headers=sent)

    return anyio.run(run)


@pytest.mark.django_db(transaction=True)
def test_the_door(owner, settings):
    settings.ALLOWED_HOSTS = ["lucid.example.org"]
    token = issue_token(user=owner, name="Assistant")
    for options in ({}, {"path": "/mcp/"}, {"Origin": "https://lucid.example.org"}):
        answer = send(token=token, **options)
        assert (answer.json()["result"], answer.headers["Cache-Control"]) == ({}, "no-store, private")
    assert send(token=token, Origin="https://elsewhere.example").status_code == 403
    assert send(token=token, method="GET").status_code == 405
    assert send(" " * 2**20 + PING, token=token).status_code == 413
    assert send(b"\xff", token=token).status_code == send("{", token=token).status_code == 400

    call = {"name": "absorb", "arguments": {"type": "problem", "content": "half \ud83d"}}
    answer = send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}), token=token)
    assert answer.json()["result"]["content"][0]["text"].startswith("content: Remove the NUL character or unpaired")

    User.objects.filter(pk=owner.pk).update(status="disabled")
    for refused in (send(), send(token="lucid_wrong"), send(token=token)):
        assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
