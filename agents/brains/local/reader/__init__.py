"""Marks the words of a remark that name what is unwanted, required, preferred, allowed again or a limit."""

from agents.brains.local.reader.features import Mark
from agents.brains.local.reader.marking import Span, find_spans

__all__ = ["Mark", "Span", "find_spans"]
