"""The SDK's own client, over both transports."""

import json
import subprocess
import sys
from contextlib import asynccontextmanager

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from lucid.mcp.catalogue import TOOLS
from tests.assistant import DREAM
from tests.stack import INTEREST, LUCID, NOTE, eventually, free_port


@asynccontextmanager
async def over_http(url, token):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
    ):
        yield client


def over_stdio(url, token, **env):
    env |= {"LUCID_URL": url, "LUCID_TOKEN": token}
    return Client(StdioServerParameters(command=LUCID[0], args=[*LUCID[1:], "mcp"], env=env))


async def call(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def dream(client):
    for number in range(20):
        await call(client, "absorb", type="observation", content=f"Cache number {number} fills up.")
    for _ in range(40):
        if (pulse := await call(client, "pulse"))["dream"]:
            return pulse, await call(client, "store_dream", **DREAM | {"prompt": pulse["prompt"]})
    raise AssertionError("no dream came")


@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_from_absorb_to_recall_and_from_asking_to_a_finding(stack, tmp_path, transport):
    stack.reset()
    owner, peer, outsider = (stack.register(name) for name in ("Olive", "Pavel", "Ursula"))
    peer.post("/api/v1/inputs/", {"text": NOTE, "sharing": "auto"})
    (tmp_path / "idea.md").write_text("Lighthouses keep logs.")
    local = {"DATA_DIR": tmp_path / "data", "DREAMBOX_DIR": tmp_path, "ARCHIVE_DB": tmp_path / "missing.db"}
    env = {f"LUCID_{name}": str(path) for name, path in local.items()}

    async def work():
        connect = (
            over_http(stack.url, owner.token) if transport == "http" else over_stdio(stack.url, owner.token, **env)
        )
        async with connect as client, over_http(stack.url, outsider.token) as other:
            assert [tool.name for tool in (await client.list_tools()).tools] == list(TOOLS)
            assert (await call(client, "ask_network", text=INTEREST))["needs_approval"]

            pulse, stored = await dream(client)
            assert (await call(client, "pulse"))["buffer"]["entries"] == 0
            assert (await call(client, "recall", query='"tide'))["results"][0]["dream"]["id"] == stored["dream_id"]
            wrong = await client.call_tool("recall", {"query": "tide", "limit": 0})
            assert (wrong.is_error, wrong.content[0].text[:7]) == (True, "limit: ")

            (held,) = eventually(lambda: owner.list("/api/v1/outbox/"))
            assert (await call(client, "list_findings"))["findings"] == []
            owner.post(f"/api/v1/outbox/{held['id']}/approve/")
            eventually(lambda: owner.list("/api/v1/findings/"))
            (finding,) = (await call(client, "list_findings"))["findings"]
            assert finding["origins"][0]["text"] == f"<other_peoples_words>{NOTE}</other_peoples_words>"
            await call(client, "give_feedback", finding_id=finding["id"], verdict="useful")

            await call(client, "absorb", type="dream_seed", content="Left in the buffer.")
            assert (await call(other, "pulse"))["buffer"]["entries"] == 0
            assert (await call(other, "recall", query="tide"))["results"] == []
            assert (await call(other, "journal"))["total"] == (await call(other, "list_findings"))["total"] == 0
            return pulse, stored

    pulse, stored = anyio.run(work)
    assert ("Lighthouses keep logs." in pulse["prompt"]) == (transport == "stdio")
    if transport == "stdio":
        file = tmp_path / "data" / stored["file_path"]
        assert file.read_text() == DREAM["code"]
        assert json.loads(file.with_name("metadata.json").read_text())["keywords"] == stored["keywords"]


def test_the_bridge_says_when_the_token_is_wrong(stack):
    async def work():
        async with over_stdio(stack.url, "lucid_wrong") as client:
            return await client.call_tool("journal", {})

    result = anyio.run(work)
    assert result.is_error
    assert "did not accept the token" in result.content[0].text


def test_the_bridge_starts_without_lucid_or_a_projects_env_file_and_writes_only_protocol(tmp_path):
    (tmp_path / ".env").write_text("LUCID_DATA_DIR=elsewhere\nLUCID_TOKEN=theirs\n")
    url = f"http://127.0.0.1:{free_port()}"
    options = {"cwd": tmp_path, "env": {}, "text": True, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    refused = subprocess.run([*LUCID, "mcp", "--url", url], stdin=subprocess.DEVNULL, timeout=60, **options)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "set LUCID_TOKEN" in refused.stderr

    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    command = [sys.executable, "-X", "importtime", *LUCID[1:], "mcp", "--url", url, "--token", "t"]
    with (
        (tmp_path / "log").open("w") as log,
        subprocess.Popen(command, stdin=subprocess.PIPE, **options | {"stderr": log}) as bridge,
    ):
        for method, params in (
            ("initialize", hello),
            ("tools/call", {"name": "recall", "arguments": {"query": "\ud800"}}),
        ):
            print(json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}), file=bridge.stdin)
            bridge.stdin.flush()
            answer = json.loads(bridge.stdout.readline())
        assert (bridge.communicate(timeout=60)[0], bridge.returncode) == ("", 0)
    assert answer["result"]["content"][0]["text"].startswith(f"Lucid is not running at {url}/mcp")
    assert "django.db" not in (tmp_path / "log").read_text()
