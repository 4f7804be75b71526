"""Installs, starts, watches and stops Lucid's processes, its own PostgreSQL and broker among them."""


class Refusal(Exception):
    """Lucid cannot go on. The text is one sentence that says what to do."""
