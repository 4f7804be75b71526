"""What one wake may spend on the model."""

import time
from datetime import UTC, datetime, timedelta

from django.conf import settings

from agents.brains.protocol import BrainError, Outage, Usage, WakeSpent


class Allowance:
    def __init__(self, usage: Usage, *, tokens_left: int) -> None:
        self.has_finished_step = False
        self._usage = usage
        self._tokens_left = tokens_left
        self._started = time.monotonic()

    def require_room(self, *, calls: int) -> None:
        """Leave a step that cannot fit to the follow-up wake, before any of it is paid for."""
        if self.has_finished_step and self._usage.model_calls + calls > settings.LUCID_WAKE_CALLS:
            raise WakeSpent

    def require_call(self, *, may_overrun_calls: bool = False) -> None:
        """Raise unless one more call may be made. `may_overrun_calls` holds for a wake's first step only."""
        is_day_spent = self._usage.tokens >= self._tokens_left
        exceeded = self._exceeded(count_calls=self.has_finished_step or not may_overrun_calls)
        if self.has_finished_step and (is_day_spent or exceeded):
            raise WakeSpent  # keeps the steps that are paid for; the follow-up wake meets a spent budget itself
        if is_day_spent:
            raise Outage("budget-spent", retry_after=_seconds_until_midnight())
        if exceeded:
            raise BrainError(exceeded)

    def _exceeded(self, *, count_calls: bool) -> str:
        if count_calls and self._usage.model_calls >= settings.LUCID_WAKE_CALLS:
            return "too-many-calls"
        if self._usage.tokens >= settings.LUCID_WAKE_TOKENS:
            return "too-many-tokens"
        if time.monotonic() - self._started >= settings.LUCID_WAKE_SECONDS:
            return "too-slow"
        return ""


def _seconds_until_midnight() -> float:
    now = datetime.now(UTC)
    return (now.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1) - now).total_seconds()
