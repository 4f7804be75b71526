"""Why a notification was not sent, in words that quote neither the address nor the other side."""

from collections.abc import Iterator
from contextlib import contextmanager

import httpx2

from network.refusals import Conflict, Refusal


class NotSent(Conflict):
    pass


class Gone(NotSent):
    """The receiver wants no more."""


@contextmanager
def explaining() -> Iterator[None]:
    try:
        yield
    except NotSent:
        raise
    except Refusal as refusal:
        raise NotSent(refusal.message) from None
    except httpx2.TimeoutException:
        raise NotSent("It did not answer in time.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL):
        raise NotSent("It could not be reached.") from None


def require_success(response: httpx2.Response) -> None:
    status = response.status_code
    if status == 410:
        raise Gone("It answered that it is gone for good (410), so Lucid turned it off.")
    if 300 <= status < 400:
        raise NotSent(f"It answered with a redirect ({status}), which Lucid does not follow. Give the final address.")
    if not response.is_success:
        raise NotSent(f"It answered with the error {status}.")
