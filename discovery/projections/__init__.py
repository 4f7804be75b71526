"""Reads for pages and the API: frozen dataclasses, in a fixed number of queries."""
