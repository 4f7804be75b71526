"""The disclosure gate: what may leave a user's agent, and what must wait for approval. See docs/disclosure.md."""

from network.disclosure.gate import Purpose, minimise, strike_terms
from network.disclosure.results import Minimised, Removal

__all__ = ["Minimised", "Purpose", "Removal", "minimise", "strike_terms"]
