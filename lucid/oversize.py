"""Django writes a body of any length to disk before a view sees it, so the largest are turned away first."""

import json
from typing import Any

from django.conf import settings

ROOM_FOR_THE_FORM = 1024 * 1024


def is_oversized(scope: Any) -> bool:
    length = dict(scope.get("headers", ())).get(b"content-length", b"")
    return length.isdigit() and int(length[:20]) > settings.LUCID_MAX_UPLOAD_BYTES + ROOM_FOR_THE_FORM


async def refuse(scope: Any, receive: Any, send: Any) -> None:
    detail = f"This is larger than the limit of {settings.LUCID_MAX_UPLOAD_BYTES / 1024**2:,.0f} MiB."
    await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", b"application/json")]})
    await send({"type": "http.response.body", "body": json.dumps({"detail": detail, "errors": {}}).encode()})
