"""`/mcp`: checks the token and the body's size, and hands the request to the SDK."""

import json
from collections.abc import Awaitable, Callable, MutableMapping
from importlib import import_module
from typing import Any, TypeVar
from urllib.parse import urlsplit

from asgiref.sync import sync_to_async
from django.conf import settings
from django.db import InterfaceError, OperationalError, connections
from django.http.request import split_domain_port, validate_host

from lucid.middleware import HEADERS, Unavailable
from network.api.protocol import MAX_BODY
from network.models import Token
from network.refusals import Invalid, Refusal, TooLarge
from network.tokens import find_token

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
T = TypeVar("T")


class NoToken(Refusal):
    status = 401


class Foreign(Refusal):
    status = 403


class NotPosted(Refusal):
    status = 405


_HINTS = {401: {"WWW-Authenticate": "Bearer"}, 405: {"Allow": "POST"}, 503: {"Retry-After": "5"}}


async def serve(scope: Message, receive: Receive, send: Send) -> None:
    async def send_guarded(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [
                *message.get("headers", []),
                *_encoded(HEADERS | {"X-Content-Type-Options": "nosniff"}),
            ]
        await send(message)

    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    try:
        token = await _authenticate(headers.get("authorization", ""))
        _check_origin(headers.get("origin", ""))
        if scope["method"] != "POST":
            raise NotPosted("This server keeps no session and opens no stream. Send each message by POST.")
        body = await _read(receive)
    except Refusal as refusal:
        await _refuse(refusal, send_guarded)
    else:
        await _answer(token, body, scope, receive, send_guarded)


async def _answer(token: Token, body: str, scope: Message, receive: Receive, send: Send) -> None:
    # The SDK is slow to load and large, so only the first assistant brings it in, and not on the event loop.
    await _in_thread(import_module, "lucid.mcp.calls")
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

    from lucid.mcp.calls import call_tool
    from lucid.mcp.server import make_server, mend

    unread: list[Message] = [{"type": "http.request", "body": mend(body).encode()}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    # A server for this request alone, which knows no other user.
    server = make_server(lambda name, given: _in_thread(call_tool, token, name, given))
    manager = StreamableHTTPSessionManager(server, stateless=True, json_response=True)
    async with manager.run():
        await manager.handle_request(scope, replay, send)


async def _in_thread(function: Callable[..., T], *arguments: Any) -> T:
    def run() -> T:
        try:
            return function(*arguments)
        finally:
            # No request of Django's ends here to give the connection back to the pool.
            connections.close_all()

    return await sync_to_async(run, thread_sensitive=False)()


async def _authenticate(authorization: str) -> Token:
    scheme, _, secret = authorization.partition(" ")
    try:
        token = await _in_thread(find_token, secret.strip()) if scheme.lower() == "bearer" else None
    except (OperationalError, InterfaceError):
        raise Unavailable("Lucid cannot reach its database just now. Try again in a moment.") from None
    if token is None:
        raise NoToken("Send a valid token as `Authorization: Bearer <token>`. Tokens are made in Lucid's Settings.")
    return token


def _check_origin(origin: str) -> None:
    """Assistants send none, or their own program's. A web page may only be one of Lucid's."""
    if origin.lower().startswith(("http:", "https:")):
        try:
            host = split_domain_port(urlsplit(origin).netloc)[0]
        except ValueError:
            host = ""
        if not validate_host(host, settings.ALLOWED_HOSTS):
            raise Foreign("Pages of other sites cannot call Lucid.")


async def _read(receive: Receive) -> str:
    body, more = bytearray(), True
    while more:
        message = await receive()
        body += message.get("body", b"")
        more = message.get("more_body", False)
        if len(body) > MAX_BODY:
            raise TooLarge("The message is larger than the limit of 1 MiB. Send less at once.")
    try:
        return body.decode()
    except UnicodeDecodeError:
        raise Invalid("The message is not valid UTF-8.") from None


async def _refuse(refusal: Refusal, send: Send) -> None:
    headers = {"Content-Type": "application/json", **_HINTS.get(refusal.status, {})}
    error = {"jsonrpc": "2.0", "id": None, "error": {"code": -32600, "message": refusal.message}}
    await send({"type": "http.response.start", "status": refusal.status, "headers": _encoded(headers)})
    await send({"type": "http.response.body", "body": json.dumps(error).encode()})


def _encoded(headers: dict[str, str]) -> list[tuple[bytes, bytes]]:
    return [(name.lower().encode(), value.encode()) for name, value in headers.items()]
