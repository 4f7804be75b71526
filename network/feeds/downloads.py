"""One visit to a feed's address, with no database. Every way it can go wrong ends as a `Failure` in plain words."""

import ssl
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime

import httpx2
from django.conf import settings
from django.utils import timezone

from network.addresses import PrivateAddress, check_url, guarded_client
from network.feeds.apart import parse_apart
from network.feeds.markup import decode
from network.feeds.parsing import NO_FEED, Document, NotAFeed
from network.feeds.sites import likely_feeds
from network.refusals import Refusal

SECONDS = 20
_ACCEPT = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.5"
_STATUSES = {
    401: "The site asks for a password",
    403: "The site refuses to let Lucid read it",
    404: "The site has nothing at this address",
    410: "The site says that this feed is gone for good",
    429: "The site asks Lucid to come less often",
}


@dataclass(frozen=True)
class Download:
    url: str  # where the feed lives from now on
    document: Document | None  # none if it has not changed
    etag: str = ""
    last_modified: str = ""


@dataclass(frozen=True)
class Failure:
    problem: str
    lasting: bool = False  # it is unlikely to mend by itself
    unreachable: bool = False  # the fault may be with this machine's own connection
    retry_after: float = 0


def download(url: str, *, etag: str = "", last_modified: str = "", discover: bool = False) -> Download | Failure:
    """With `discover`, a site's page leads on to its feed."""
    conditions = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    try:
        with guarded_client(seconds=SECONDS, max_bytes=settings.LUCID_MAX_FEED) as client:
            client.headers["Accept"] = _ACCEPT
            response = client.get(url, headers={name: value for name, value in conditions.items() if value})
            if response.status_code == 304 and (etag or last_modified):
                return Download(url, None, etag, last_modified)
            try:
                return _read(response, url)
            except NotAFeed:
                if not discover:
                    raise
                return _discover(client, response)
    except Refusal as refusal:
        return Failure(refusal.message, lasting=True)
    except httpx2.TooManyRedirects:
        return Failure("The site keeps redirecting.", lasting=True)
    except httpx2.TimeoutException:
        return Failure(f"The site did not answer within {SECONDS} seconds.", unreachable=True)
    except httpx2.NetworkError as error:
        if _is_about_certificate(error):
            return Failure("The site's security certificate is not valid.")
        return Failure("The site could not be reached.", unreachable=True)
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError):
        return Failure("The site's answer was damaged or incomplete.")


def _discover(client: httpx2.Client, page: httpx2.Response) -> Download | Failure:
    failure = Failure(NO_FEED, lasting=True)
    for url in likely_feeds(_text(page), url=str(page.url)):
        try:
            url = check_url(url, look_up=False)
            if isinstance(found := _read(client.get(url), url), Download):
                return found
        except PrivateAddress as refusal:
            failure = Failure(refusal.message, lasting=True)
        except (Refusal, httpx2.HTTPError):
            continue
    return failure


def _read(response: httpx2.Response, url: str) -> Download | Failure:
    status = response.status_code
    if not response.is_success:
        problem = f"{_STATUSES.get(status, 'The site answered with an error')} (HTTP {status})."
        return Failure(problem, lasting=status in (401, 403, 404, 410), retry_after=_retry_after(response))
    document = parse_apart(_text(response), url=str(response.url))
    return Download(_new_home(response, url), document, _header(response, "ETag"), _header(response, "Last-Modified"))


def _new_home(response: httpx2.Response, url: str) -> str:
    """Only permanent redirects move a feed, and never one with a password, which the new address would lack."""
    if not httpx2.URL(url).userinfo:
        for hop, following in zip(response.history, [*response.history, response][1:], strict=True):
            if hop.status_code not in (301, 308):
                break
            url = check_url(str(following.url), look_up=False)
    return url


def _text(response: httpx2.Response) -> str:
    return decode(response.content, charset=response.charset_encoding or "")


def _header(response: httpx2.Response, name: str) -> str:
    value = response.headers.get(name, "")
    return value if value.isascii() and value.isprintable() and len(value) <= 500 else ""


def _retry_after(response: httpx2.Response) -> float:
    value = _header(response, "Retry-After")
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(value)
        return (moment.replace(tzinfo=moment.tzinfo or UTC) - timezone.now()).total_seconds()
    return 0


def _is_about_certificate(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
