"""Chat and push apps, through a few of Apprise's plugins.

Apprise's registry is never asked, so its other plugins cannot be reached. Those listed here connect only by calling
their module's `requests`, and `_plugin` puts `_Guarded` in its place: Apprise words each request, and Lucid makes it.
Before listing another plugin or option, read it for other ways to connect, to read files or to send mail.
"""

import logging
import re
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, partial
from html import escape
from importlib import import_module
from typing import Any

import httpx2
from django.utils.text import Truncator

from discovery.notifications.carriers.failures import NotSent, explaining, require_success
from discovery.notifications.news import Bulletin, Item, address_of
from network.addresses import check_host, guarded_client
from network.refusals import Invalid

MOST_REQUESTS = 3
MOST_CHARACTERS = 1_900

# Its warnings quote topics, hosts and tokens.
logging.getLogger("apprise").setLevel(logging.CRITICAL + 1)


def _plain(text: str) -> str:
    """A zero-width space keeps a name from being a mention. Apprise itself escapes for Slack."""
    return text.replace("@", "@\u200b")


def _html(text: str) -> str:
    return escape(_plain(text), quote=False)


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_~|<>\[\]()#!$&]|^[-+=]", r"\\\g<0>", _plain(text))


@dataclass(frozen=True)
class Service:
    name: str
    schemes: tuple[str, ...]
    options: tuple[str, ...]
    as_text: Callable[[str], str] = _plain
    form: str = "text"
    self_hosted: bool = False


SERVICES = (
    Service("Slack", ("slack",), ("to", "mode")),
    Service("Telegram", ("tgram", "telegram"), ("to", "topic", "thread", "silent"), _html, form="html"),
    Service("Discord", ("discord",), ("thread",), _markdown),
    Service("Mattermost", ("mmost", "mmosts"), ("to", "channel"), _markdown, self_hosted=True),
    Service("Ntfy", ("ntfy", "ntfys"), ("to", "mode", "auth", "token", "priority", "tags"), self_hosted=True),
    Service("Gotify", ("gotify", "gotifys"), ("priority",), self_hosted=True),
    Service("Pushover", ("pover",), ("to", "priority", "sound")),
)
NAMES = "Slack, Telegram, Discord, Mattermost, ntfy, Gotify or Pushover"


def check_address(address: str) -> str:
    """The service's name, or `Invalid`."""
    service, plugin = _load(address)
    if service.self_hosted and getattr(plugin, "mode", "") != "cloud":
        check_host(plugin.host, field="address")
    return service.name


def send(*, address: str, bulletin: Bulletin) -> None:
    with explaining(), guarded_client(follow_redirects=False) as client:
        service, plugin = _load(address)
        body = _body(bulletin, service, room=min(plugin.body_maxlen - 200, MOST_CHARACTERS))
        errand = _Errand(client)
        token = _errand.set(errand)
        try:
            sent = plugin.notify(body=body, title=bulletin.subject, body_format=service.form)
        finally:
            _errand.reset(token)
        if errand.failure or not sent:
            raise errand.failure or NotSent(f"{service.name} did not take the message. Check the address.")


def _body(bulletin: Bulletin, service: Service, *, room: int) -> str:
    """As many items as fit in one message, and always the first."""

    def paragraph(item: Item) -> str:
        lines = [item.title, Truncator(item.text).chars(280), Truncator(item.source).chars(120)]
        return "\n".join([*(service.as_text(line) for line in lines if line), item.link])

    body = paragraph(bulletin.items[0])
    for shown, item in enumerate(bulletin.items[1:], 1):
        longer = f"{body}\n\n{paragraph(item)}"
        if len(longer) > room:
            return f"{body}\n\nAnd {len(bulletin.items) - shown} more: {address_of('home')}"
        body = longer
    return body


def _load(address: str) -> tuple[Service, Any]:
    from apprise import AppriseAsset

    service, parts = _parse(address)
    options = {*parts["qsd"], *(name for sign in "+-:" for name in parts.get(f"qsd{sign}", ()))}
    if options - set(service.options):
        raise Invalid(f"After the ?, {service.name} may have only: {', '.join(service.options)}.", field="address")
    # Without these, each message would make the receiver fetch Apprise's logo.
    asset = AppriseAsset(app_id="Lucid", app_desc="Lucid", app_url="", image_url_mask="", image_url_logo="")
    try:
        plugin = _plugin(service)(**parts | {"asset": asset})
    except Exception:  # Each plugin refuses in its own way, and quotes the address.
        raise Invalid(f"This is not a complete {service.name} address.", field="address") from None
    if len(plugin) > 1 or _would_guess(service, plugin):
        raise Invalid("Name exactly one chat, topic or device in the address.", field="address")
    return service, plugin


def _would_guess(service: Service, plugin: Any) -> bool:
    """With no chat named, a Telegram bot writes to whoever last wrote to it, and a Slack bot to everyone."""
    match service.name:
        case "Telegram":
            return not plugin.targets
        case "Slack":
            return plugin.mode == "bot" and plugin.channels in ([], [None], [plugin.default_notification_channel])
        case "Ntfy":
            return not plugin.topics
    return False


def _parse(address: str) -> tuple[Service, dict[str, Any]]:
    """Takes Apprise's own spelling, or the https address that the service itself hands out."""
    scheme = address.partition("://")[0].lower() if "://" in address else ""
    for service in SERVICES:
        if scheme in (*service.schemes, "http", "https"):
            plugin = _plugin(service)
            with suppress(ValueError, TypeError, AttributeError):
                if parts := (plugin.parse_url if scheme in service.schemes else plugin.parse_native_url)(address):
                    return service, parts
    raise Invalid(f"Give an address for {NAMES}, such as ntfys://ntfy.sh/your-topic.", field="address")


@cache
def _plugin(service: Service) -> Any:
    module: Any = import_module(f"apprise.plugins.{service.name.lower()}")
    module.requests = _Guarded()
    return getattr(module, f"Notify{service.name}")


@dataclass
class _Errand:
    client: httpx2.Client
    requests: int = 0
    failure: NotSent | None = None


_errand: ContextVar[_Errand] = ContextVar("errand")


class _Guarded:
    """As much of `requests` as the plugins use. Anything else, and any call outside `send`, is an error."""

    def __init__(self) -> None:
        import requests

        self.codes, self.RequestException = requests.codes, requests.RequestException
        self.get, self.post = partial(self.request, "GET"), partial(self.request, "POST")

    def request(self, method: str, url: str, *, data: Any = None, **options: Any) -> httpx2.Response:
        errand = _errand.get()
        errand.requests += 1
        given = {name: options[name] for name in ("headers", "params", "auth") if options.get(name)}
        try:
            with explaining():
                if errand.requests > MOST_REQUESTS:
                    raise NotSent("This address needs too many requests for one message.")
                body: dict[str, Any] = {"data" if isinstance(data, dict) else "content": data}
                response = errand.client.request(method, url, **body, **given)
                require_success(response)
        except NotSent as failure:
            errand.failure = failure
            raise self.RequestException from None
        # Without its headers, so that no plugin sleeps for as long as they ask.
        return httpx2.Response(response.status_code, content=response.content)
