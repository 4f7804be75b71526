"""Lucid's own apps. Higher ones come first, because accounts are erased in this order."""

OWN_APPS = [
    "lucid.pages",
    "lucid",
    "simulator",
    "agents",
    "discovery.introductions",
    "discovery.appeals",
    "discovery",
    "network.sign_in",
    "network",
]
from lucid.settings.introductions import *  # noqa: E402, F403
