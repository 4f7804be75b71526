"""The default brain: an encoder and a few general signals, with no key and no database access."""

from agents.brains.local.brain import LocalBrain
from agents.brains.local.reference import load_reference

__all__ = ["LocalBrain", "load_reference"]
