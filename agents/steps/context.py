"""What the steps of one wake share."""

from collections.abc import Callable, Iterable
from functools import cached_property
from uuid import UUID

from agents.brains.materials import Lesson, Remark
from agents.brains.protocol import Brain, BrainError
from agents.claims import Claim
from agents.communication.effects import Staging
from agents.communication.knowhow import KnowhowUsed
from agents.communication.tools import StepTools
from discovery.knowhow.recall import recall
from discovery.models import Finding, Interest
from network import statements
from network.models import Event, User

# A step's name, and the function that runs it and names its outcome.
Step = tuple[str, Callable[[], str]]

_USER = statements.Columns(User, "u")
_ONE_USER = f"SELECT {_USER} FROM network_user u WHERE id = %s"


class Context:
    def __init__(self, claim: Claim, brain: Brain) -> None:
        self.claim, self.brain = claim, brain
        self.staging = Staging()
        self.rewritten: dict[UUID, str] = {}

    @cached_property
    def user(self) -> User:
        return _USER.read(statements.run(_ONE_USER, self.claim.user_id)[0])

    def note(self, interest: Interest) -> str:
        """This wake's rewrite, or else the note as it was at the claim."""
        if interest.pk in self.rewritten:
            return self.rewritten[interest.pk]
        note_id = self.claim.horizon.notes.get(str(interest.pk))
        return Event.objects.values_list("text", flat=True).get(pk=note_id) if note_id else ""

    def knowhow(self, interest: Interest, deliveries: list[int]) -> tuple[Lesson, ...]:
        """What bears on the interest, of the knowhow as it was at the claim. Only for steps that cannot send (P3)."""
        pieces = recall(versions=self.claim.horizon.knowhow, interest=interest.text)
        if pieces:
            self.staging.add(KnowhowUsed(deliveries=deliveries, interest_id=interest.pk, versions=list(pieces)))
        return tuple(Lesson(words.name, words.description, words.body) for words in pieces.values())


def remarks_from(events: Iterable[Event]) -> tuple[Remark, ...]:
    events = list(events)
    concerned = Finding.objects.filter(event__in=[event.reply_to for event in events if event.reply_to])
    findings: dict[UUID | None, str] = dict(concerned.values_list("event", "text"))
    return tuple(Remark(e.text, e.payload.get("verdict", ""), findings.get(e.reply_to, "")) for e in events)


def outcome_of(tools: StepTools) -> str:
    """A brain that walks away without doing what the step is for has failed, and the mail is tried again."""
    if not tools.outcome:
        raise BrainError("step-unfinished")
    return tools.outcome
