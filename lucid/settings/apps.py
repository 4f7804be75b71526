"""Lucid's own apps. Higher ones come first, because accounts are erased in this order."""

OWN_APPS = [
    "lucid",
    "simulator",
    "agents",
    "discovery.introductions",
    "discovery.appeals",
    "discovery",
    "network.sign_in",
    "network",
]
