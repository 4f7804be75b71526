"""The web process: the MCP server at `/mcp`, and Django for everything else."""

import gc
import os
import warnings
from typing import Any

import django
from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import reverse

from lucid import oversize

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lucid.settings")
# Static files and downloads are read whole before they are sent, which at their sizes is no news.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")


class Pages(ASGIHandler):
    """Every view is synchronous, so a request changes threads once, and not twice for each middleware."""

    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)


django.setup(set_prefix=False)
pages = Pages()

from lucid.mcp import endpoint  # noqa: E402 (it imports models, which need Django set up)

# This imports every view. Once frozen, none of that is walked again by a full collection in the middle of a page.
reverse("home")
gc.freeze()


async def application(scope: Any, receive: Any, send: Any) -> None:
    if oversize.is_oversized(scope):
        await oversize.refuse(scope, receive, send)
        return
    is_mcp = scope["type"] == "http" and scope["path"] in ("/mcp", "/mcp/")
    await (endpoint.serve if is_mcp else pages)(scope, receive, send)
