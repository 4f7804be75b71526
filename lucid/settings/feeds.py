"""Feeds, and the addresses that users may supply. `docs/feeds.md` explains each."""

import sys
from ipaddress import ip_network

from django.core.exceptions import ImproperlyConfigured

from lucid.environment import text


def _networks(name: str) -> list[str]:
    value = text(name, "no").lower()
    if value in ("0", "false", "no", "off"):
        return []
    if value in ("1", "true", "yes", "on"):
        return ["0.0.0.0/0", "::/0"]
    try:
        return [str(ip_network(part, strict=False)) for part in value.replace(",", " ").split()]
    except ValueError:
        hint = "set it to yes, no, or networks such as 192.168.1.0/24,10.0.0.5"
        raise ImproperlyConfigured(f"{name} is {value!r}; {hint}.") from None


LUCID_ALLOW_PRIVATE_ADDRESSES = _networks("LUCID_ALLOW_PRIVATE_ADDRESSES")

# While only `apps` imports this module, its names would not otherwise reach the settings.
vars(sys.modules["lucid.settings"]).update({name: value for name, value in vars().items() if name.startswith("LUCID_")})
