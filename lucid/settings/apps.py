"""Lucid's own apps. Higher ones come first, because accounts are erased in this order."""

OWN_APPS = [
    "lucid.pages",
    "lucid",
    "simulator",
    "agents.triggers",
    "agents",
    "discovery.dreams",
    "discovery.artifacts",
    "discovery.knowhow",
    "discovery.notifications",
    "discovery.own_notes",
    "discovery.reading",
    "discovery.introductions",
    "discovery.appeals",
    "discovery",
    "network.webhooks",
    "network.imports",
    "network.feeds",
    "network.sign_in",
    "network",
]
