"""The ASGI application of the hook port. It has no routes and no middleware, so it can serve nothing else."""

import os
from collections.abc import Awaitable, Callable
from typing import IO, Any

import django
from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, JsonResponse

Receive = Callable[[], Awaitable[Any]]


class HookHandler(ASGIHandler):
    def load_middleware(self, is_async: bool = False) -> None:
        pass

    async def read_body(self, receive: Receive) -> IO[bytes]:
        """Stops just past the limit, where Django would write a body of any length to disk."""
        size = 0

        async def bounded() -> Any:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            return {**message, "more_body": False} if size > settings.LUCID_MAX_WEBHOOK_BYTES else message

        return await super().read_body(bounded)

    async def listen_for_disconnect(self, receive: Receive) -> None:
        """Django's own fails on the unread rest of a body."""
        while (await receive())["type"] != "http.disconnect":
            pass
        raise RequestAborted

    async def get_response_async(self, request: HttpRequest) -> JsonResponse:
        from network.webhooks.receiving import receive

        address = request.path.removeprefix("/hooks/") if request.path.startswith("/hooks/") else ""
        try:
            return await sync_to_async(receive)(request, address)
        except (OperationalError, InterfaceError):
            return JsonResponse({"detail": "Try again.", "errors": {}}, status=503, headers={"Retry-After": "5"})


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lucid.settings")
django.setup(set_prefix=False)
application = HookHandler()
