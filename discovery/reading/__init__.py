"""Brings the entries of a user's feeds to their interests, for review. See docs/feeds.md."""
