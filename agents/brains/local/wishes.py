"""What the working note makes of a source: it can rule it out, or move the bar for it."""

from itertools import product

from agents.brains.local import details, limits, times
from agents.brains.local.guidance import alternatives
from agents.brains.local.implications import may_be, surely_is
from agents.brains.local.mentions import Encode, mentions
from agents.brains.local.note import Label, read_note
from agents.brains.local.relevance import without
from agents.brains.local.times import is_time
from agents.brains.materials import Source, Vector

PREFERENCE = 0.08
UNRELATED = 0.4  # Two different answers to one request are about this alike, once the request is taken out.
LIKED_WEIGHT = 0.5
DISLIKED_WEIGHT = 1.5


class Wishes:
    def __init__(self, *, note: str, interest: str, encode: Encode) -> None:
        self._lines = read_note(note)
        self._interest = interest
        self._encode = encode

    def under(self, label: Label) -> list[str]:
        return [line.text for line in self._lines if line.label == label]

    def rule_out(self, text: str) -> bool:
        return (
            any(limits.breaks(text, line) for line in self._lines if line.label in limits.LIMITS)
            or not all(details.states(text, detail) for detail in self.under(Label.MUST_STATE))
            or self._only_at_excluded_times(text)
            or any(self._is_about(text, subject) for subject in self.under(Label.NOT) if not is_time(subject))
            or not all(self._satisfies(text, subject) for subject in self.under(Label.ONLY))
        )

    def lean(self, source: Source, request: Vector) -> float:
        """How much to add to the source's margin, for preferences and for earlier verdicts."""
        wanted = self.under(Label.PREFERS) + self.under(Label.ONLY)
        options = [option for subject in wanted for option in alternatives(subject) if not is_time(option)]
        options += filter(is_time, self.under(Label.PREFERS))
        return (
            PREFERENCE * any(self._mentions(source.text, option) for option in options)
            + LIKED_WEIGHT * self._likeness(source, Label.MORE_LIKE, request)
            - DISLIKED_WEIGHT * self._likeness(source, Label.LESS_LIKE, request)
        )

    def _likeness(self, source: Source, label: Label, request: Vector) -> float:
        if not (findings := self.under(label)):
            return 0.0
        rest = without(source.vector, request)
        return max(0.0, *(float(without(vector, request) @ rest) - UNRELATED for vector in self._encode(findings)))

    def _is_about(self, text: str, subject: str) -> bool:
        return self._mentions(text, subject) or surely_is(text, subject)

    def _satisfies(self, text: str, subject: str) -> bool:
        return any(
            _may_be_at(text, option)
            if is_time(option)
            else self._mentions(text, option, loosely=True) or may_be(text, option, interest=self._interest)
            for option in alternatives(subject)
        )

    def _only_at_excluded_times(self, text: str) -> bool:
        """A class on Mondays and Fridays still suits someone who cannot do Mondays."""
        excluded = [subject for subject in self.under(Label.NOT) if is_time(subject)]
        occasions = product(*(read(text) or {""} for read in times.READERS))
        return all(any(self._mentions(" ".join(occasion), time) for time in excluded) for occasion in occasions)

    def _mentions(self, text: str, subject: str, *, loosely: bool = False) -> bool:
        return mentions(text, subject, interest=self._interest, encode=self._encode, loosely=loosely)


def _may_be_at(text: str, time: str) -> bool:
    """A text that does not say when is given the benefit of the doubt."""
    return all(read(time) & read(text) for read in times.READERS if read(time) and read(text))
