"""Addresses that other services call. What they send becomes an input and an event."""
