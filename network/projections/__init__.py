"""Reads for pages: frozen dataclasses, in a fixed number of queries."""
