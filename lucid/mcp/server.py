"""The SDK's server with Lucid's tools, the same over HTTP and stdio."""

import inspect
import json
import re
from collections.abc import Awaitable, Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mcp.server.lowlevel import Server
from mcp.types import CallToolRequestParams, CallToolResult, ListToolsResult, TextContent, Tool, ToolAnnotations

from lucid.mcp.catalogue import TOOLS

# The key under which a stored dream's `metadata.json` travels beside the result, for the bridge.
METADATA = "lucid/metadata"

_INSTRUCTIONS = (Path(__file__).parent / "instructions.md").read_text()
_VERSION = version("lucid-discovery")
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE)


def make_server(call: Callable[[str, dict[str, Any]], Awaitable[CallToolResult]]) -> Server[Any]:
    async def list_tools(context: object, parameters: object) -> ListToolsResult:
        return ListToolsResult(tools=_tools())

    async def call_tool(context: object, parameters: CallToolRequestParams) -> CallToolResult:
        return await call(parameters.name, parameters.arguments or {})

    return Server(
        "lucid", version=_VERSION, instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


def success(data: dict[str, Any]) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=json.dumps(data, ensure_ascii=False))], structured_content=data)


def failure(message: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=message)], is_error=True)


def mend(message: str) -> str:
    """Turns each unpaired surrogate in JSON into a NUL.

    The SDK would answer the first with a bare "Parse error". The second reaches the tool, which names the argument.
    """
    return _ESCAPE.sub(lambda escape: escape[1] or r"\u0000", message)


@cache
def _tools() -> list[Tool]:
    tools = []
    for name, arguments in TOOLS.items():
        schema = {
            key: part for key, part in arguments.model_json_schema().items() if key not in ("title", "description")
        }
        hints = ToolAnnotations(
            read_only_hint=not arguments.writes,
            destructive_hint=False,
            open_world_hint=name in ("ask_network", "tell_agent", "list_findings"),
        )
        description = " ".join((inspect.getdoc(arguments) or "").split())
        tools.append(Tool(name=name, description=description, input_schema=schema, annotations=hints))
    return tools
