"""Subscribing to feeds, fetching them, and keeping their entries. See docs/feeds.md."""
