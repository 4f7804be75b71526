"""The `openai` brain: any OpenAI-compatible endpoint, working through the six tools."""

from agents.brains.hosted.brain import HostedBrain
from agents.brains.hosted.checkup import check_endpoint

__all__ = ["HostedBrain", "check_endpoint"]
