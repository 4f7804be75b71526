"""Serves the tools over stdio by passing each call to `/mcp`. It lists them itself, so it may start before Lucid."""

import json
import sys
from collections.abc import AsyncIterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import anyio
import httpx2
from mcp.server.stdio import stdio_server
from mcp.types import CallToolResult, TextContent

from discovery.dreams.fragments import lay_out
from lucid.mcp.local_sources import LocalSources
from lucid.mcp.server import METADATA, failure, make_server, mend, success
from lucid.mcp.shadow_folder import write_dream
from network.refusals import Refusal

LOCAL_HEADING = "\n\nMore fragments for this dream, from this computer:\n\n"
LOOPBACK = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True, kw_only=True)
class Bridge:
    endpoint: str
    token: str
    sources: LocalSources
    data_dir: Path | None

    def run(self) -> None:
        anyio.run(self._serve)

    async def _serve(self) -> None:
        client = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {self.token}", "Accept": "application/json, text/event-stream"},
            timeout=httpx2.Timeout(120, connect=5),
            # A proxy that the environment names is for other computers.
            trust_env=urlsplit(self.endpoint).hostname not in LOOPBACK,
        )
        server = make_server(lambda name, given: self._call(client, name, given))
        lines: Any = _mended_lines()
        async with client, anyio.create_task_group() as tasks, stdio_server(stdin=lines) as (reading, writing):
            tasks.start_soon(self._check, client)
            await server.run(reading, writing, server.create_initialization_options())
            tasks.cancel_scope.cancel()

    async def _check(self, client: httpx2.AsyncClient) -> None:
        try:
            await self._send(client, "ping", {})
        except Refusal as refusal:
            _warn(refusal.message)

    async def _call(self, client: httpx2.AsyncClient, name: str, given: dict[str, Any]) -> CallToolResult:
        if name == "store_dream" and isinstance(given.get("prompt"), str):
            # Lucid has no use for what was added here.
            given = given | {"prompt": given["prompt"].partition(LOCAL_HEADING.strip())[0]}
        try:
            answer = await self._send(client, "tools/call", {"name": name, "arguments": given})
        except Refusal as refusal:
            return failure(refusal.message)
        data, warnings = answer.get("structuredContent"), list[str]()
        if data is None:
            return CallToolResult.model_validate(answer)
        if name == "pulse" and data["dream"]:
            fragments, warnings = await anyio.to_thread.run_sync(self.sources.gather, data["themes"])
            data["prompt"] += LOCAL_HEADING + lay_out(fragments) if fragments else ""
            data["fragments"] += map(asdict, fragments)
        if name == "store_dream" and self.data_dir:
            try:
                write_dream(
                    self.data_dir, path=data["file_path"], code=given["code"], metadata=answer["_meta"][METADATA]
                )
            except (OSError, RuntimeError) as error:
                warnings = [f"The dream is stored in Lucid, but could not be written to {self.data_dir}: {error}"]
        result = success(data)
        for warning in warnings:
            _warn(warning)
            result.content.append(TextContent(text=f"Warning: {warning.encode(errors='replace').decode()}"))
        return result

    async def _send(self, client: httpx2.AsyncClient, method: str, parameters: dict[str, Any]) -> dict[str, Any]:
        message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}, ensure_ascii=False)
        try:
            response = await client.post(self.endpoint, content=message, headers={"Content-Type": "application/json"})
        except httpx2.ReadTimeout:
            raise Refusal(f"Lucid at {self.endpoint} took too long to answer. Try again in a moment.") from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise Refusal(
                f"Lucid is not running at {self.endpoint}, or is out of reach ({str(error) or type(error).__name__}). "
                "Start it with `lucid up`, or correct LUCID_URL."
            ) from None
        if response.status_code == 401:
            raise Refusal("Lucid did not accept the token. Make one in its Settings, and set LUCID_TOKEN to it.")
        match _parsed(response):
            case {"result": dict(result)}:
                return result
            case {"error": {"message": str(reason)}}:
                raise Refusal(reason)
        raise Refusal(
            f"{self.endpoint} answered with status {response.status_code}, and not as Lucid does. "
            "Check that Lucid is running, and that LUCID_URL is its public address."
        )


async def _mended_lines() -> AsyncIterator[str]:
    async for line in anyio.wrap_file(sys.stdin.buffer):
        yield mend(line.decode(errors="replace"))


def _parsed(response: httpx2.Response) -> object:
    try:
        return response.json()
    except ValueError:
        return None


def _warn(message: str) -> None:
    print(f"lucid mcp: {message}", file=sys.stderr)
