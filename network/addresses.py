"""Keeps the addresses that users supply from reaching the networks behind Lucid.

`check_url` and `check_host` give an early, clear refusal. Only `guarded_client` and `resolve` are a defence, because a
name can lead somewhere else by the time that it is used.
"""

import logging
import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpcore2
import httpx2
from django.conf import settings

from network.refusals import Invalid, TooLarge

IpAddress = IPv4Address | IPv6Address

MAX_URL = 2_000
MAX_REDIRECTS = 5
PRIVATE = "This address leads to a private network, which this Lucid's operator has not allowed."

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Some releases of Python count parts of these as global.
_SPECIAL = [ip_network("192.0.0.0/24"), ip_network("192.88.99.0/24"), ip_network("2001::/23"), ip_network("3fff::/20")]

# The client logs every address, and an address may hold a secret.
logging.getLogger("httpx2").setLevel(logging.WARNING)


class PrivateAddress(Invalid):
    def __init__(self, *, field: str = "") -> None:
        super().__init__(PRIVATE, field=field)


def check_url(value: str, *, field: str = "", look_up: bool = True) -> str:
    """The http(s) address in its usual spelling and without its fragment, or `Invalid`."""
    try:
        url = httpx2.URL(value.strip()).copy_with(fragment=None)
        host, port = url.raw_host.decode("ascii"), url.port
    except (httpx2.InvalidURL, ValueError):
        raise Invalid("This is not a valid web address.", field=field) from None
    if len(str(url)) > MAX_URL:
        raise Invalid(f"An address may be at most {MAX_URL:,} characters long.", field=field)
    if url.scheme not in ("http", "https") or not host or "%" in host or not (port is None or 0 < port < 65_536):
        raise Invalid("Give a web address that starts with https:// or http://.", field=field)
    check_host(host, field=field, look_up=look_up)
    return str(url)


def check_host(host: str, *, field: str = "", look_up: bool = True) -> None:
    """Refuse a host that leads to a private network. A name that cannot be looked up just now passes."""
    host = host.strip("[]").rstrip(".").lower()
    if host.rpartition(".")[2] == "localhost":
        host = "127.0.0.1"
    if literal := _literal(host):
        if not is_allowed(literal):
            raise PrivateAddress(field=field)
    elif look_up:
        with suppress(OSError):
            resolve(host, field=field)


def resolve(host: str, *, field: str = "") -> list[str]:
    """The numeric addresses to connect to, all of them checked. Raises `OSError` for an unknown name."""
    literal = _literal(host)
    found = [literal] if literal else [ip_address(address) for address in look_up_name(host)]
    if not all(is_allowed(address) for address in found):
        raise PrivateAddress(field=field)
    return [str(address) for address in dict.fromkeys(found)]


def look_up_name(host: str) -> list[str]:
    try:
        return [str(answer[4][0]) for answer in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except ValueError as error:
        raise socket.gaierror("Not a host name.") from error


def is_allowed(address: IpAddress) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    if any(address in ip_network(network) for network in settings.LUCID_ALLOW_PRIVATE_ADDRESSES):
        return True
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in network for network in _SPECIAL)


@contextmanager
def guarded_client(
    *, seconds: float = 20, max_bytes: int = 1_000_000, follow_redirects: bool = True
) -> Iterator[httpx2.Client]:
    """A client for one job: `seconds` bounds all that it does, and `max_bytes` each answer once decompressed.

    Its requests raise `PrivateAddress` or `TooLarge`, or else `httpx2.HTTPError`, which may quote the address.
    """
    with httpx2.Client(
        transport=_Transport(deadline=time.monotonic() + seconds, max_bytes=max_bytes),
        trust_env=False,
        timeout=seconds,
        follow_redirects=follow_redirects,
        max_redirects=MAX_REDIRECTS,
        headers={"User-Agent": "Lucid", "Accept-Encoding": "gzip, deflate"},
    ) as client:
        yield client


def _literal(host: str) -> IpAddress | None:
    with suppress(ValueError):
        return ip_address(host)
    # The old spellings that the system accepts too: 2130706433, 0x7f.1, 0177.0.0.1.
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))
    return None


@cache
def _trusted_certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class _Transport(httpx2.HTTPTransport):
    def __init__(self, *, deadline: float, max_bytes: int) -> None:
        self._pool = httpcore2.ConnectionPool(ssl_context=_trusted_certificates(), network_backend=_Backend(deadline))
        self._max_bytes = max_bytes

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        """Every answer is read here, because the client would read a redirect's body without a limit."""
        response = super().handle_request(request)
        body = bytearray()
        try:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > self._max_bytes:
                    raise TooLarge(f"The answer is larger than the limit of {self._max_bytes:,} bytes.")
        finally:
            response.close()
        framing = (b"content-encoding", b"content-length", b"transfer-encoding")
        headers = [(name, value) for name, value in response.headers.raw if name.lower() not in framing]
        return httpx2.Response(response.status_code, headers=headers, content=bytes(body))


class _Backend(httpcore2.NetworkBackend):
    """Connects to the very address that was checked. TLS still verifies the name."""

    def __init__(self, deadline: float) -> None:
        self._deadline = deadline

    def connect_tcp(self, host: str, port: int, *args: Any, **kwargs: Any) -> httpcore2.NetworkStream:
        try:
            addresses = resolve(host)
        except OSError as error:
            raise httpcore2.ConnectError("The name could not be looked up.") from error
        if not 0 < port < 65_536:
            raise httpcore2.ConnectError("There is no such port.")
        failure: Exception = httpcore2.ConnectError("The name has no address.")
        for tried, address in enumerate(addresses):
            # An address that stays silent leaves time for the next.
            share = _time_left(self._deadline) / min(2, len(addresses) - tried)
            try:
                return _Stream(httpcore2.SyncBackend().connect_tcp(address, port, share), self._deadline)
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout) as error:
                failure = error
        raise failure


class _Stream(httpcore2.NetworkStream):
    """A timeout for each read would let a server that drips bytes hold a worker for ever."""

    def __init__(self, stream: httpcore2.NetworkStream, deadline: float) -> None:
        self._stream, self._deadline = stream, deadline

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, _time_left(self._deadline))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, _time_left(self._deadline))

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore2.NetworkStream:
        return _Stream(self._stream.start_tls(ssl_context, server_hostname, _time_left(self._deadline)), self._deadline)

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


def _time_left(deadline: float) -> float:
    left = deadline - time.monotonic()
    if left <= 0:
        raise httpcore2.ReadTimeout("The time allowed has passed.")
    return left
