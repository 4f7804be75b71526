"""The web process: the MCP server at `/mcp`, and Django for everything else."""

import os
import warnings
from typing import Any

from django.core.asgi import get_asgi_application

from lucid import oversize

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lucid.settings")
# Static files and downloads are read whole before they are sent, which at their sizes is no news.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")

pages = get_asgi_application()

from lucid.mcp import endpoint  # noqa: E402 (it imports models, which need Django set up)


async def application(scope: Any, receive: Any, send: Any) -> None:
    if oversize.is_oversized(scope):
        await oversize.refuse(scope, receive, send)
        return
    is_mcp = scope["type"] == "http" and scope["path"] in ("/mcp", "/mcp/")
    await (endpoint.serve if is_mcp else pages)(scope, receive, send)
