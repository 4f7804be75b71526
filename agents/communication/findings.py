"""The review step's tools. Nothing here goes outward."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID, uuid4

from django.conf import settings

from agents.brains.materials import Source
from agents.brains.protocol import Mail, Result
from agents.communication.effects import Effect, Settling, Staging
from agents.communication.tools import DONE, OUT_OF_ACTIONS, StepTools, checked_reason, checked_text, refuse
from discovery.findings import cite, gist, record_finding
from discovery.models import Finding, Interest
from network.encoder import Vector
from network.models import Contribution, Event

# The share of a finding's longer words that must come from its sources or the interest.
GROUNDED = 0.6


@dataclass(frozen=True)
class Pending:
    """A source under review, with the deliveries that brought it."""

    source: Source
    contribution: Contribution
    deliveries: list[int]


@dataclass(kw_only=True)
class Decision(Effect):
    interest: Interest
    sources: list[Contribution]

    def still_stands(self) -> bool:
        ids = [source.pk for source in self.sources]
        same = Interest.objects.filter(pk=self.interest.pk, text=self.interest.text, state=Interest.State.OPEN)
        pending = Contribution.objects.filter(pk__in=ids, outcome=Contribution.Outcome.PENDING)
        return same.exists() and pending.count() == len(ids)


@dataclass(kw_only=True)
class Report(Decision):
    finding_id: UUID
    text: str
    speaks_to: str
    vector: Vector

    is_action = True

    def apply(self, settling: Settling) -> bool:
        if not self.still_stands():
            return False
        record_finding(
            finding_id=self.finding_id,
            interest=self.interest,
            sources=self.sources,
            text=self.text,
            speaks_to=self.speaks_to,
            vector=self.vector,
        )
        return True


@dataclass(kw_only=True)
class Restatement(Decision):
    finding_id: UUID

    def apply(self, settling: Settling) -> bool:
        finding = Finding.objects.defer("vector").filter(pk=self.finding_id).first()
        if finding is None or not self.still_stands():
            return False
        cite(finding=finding, sources=self.sources)
        return True


@dataclass(kw_only=True)
class Rejection(Decision):
    reason: str

    def apply(self, settling: Settling) -> bool:
        if not self.still_stands():
            return False
        # The authors' mailboxes are not held, so one of them may be withdrawing a source at this moment.
        rejected = Contribution.objects.filter(
            pk__in=[one.pk for one in self.sources], outcome=Contribution.Outcome.PENDING
        )
        rejected.update(outcome=Contribution.Outcome.REJECTED, reason=self.reason)
        return True


class FindingTools(StepTools):
    offered = ("read_available_messages", "report_finding", "finish_without_action")

    def __init__(
        self, staging: Staging, *, interest: Interest, pending: list[Pending], earlier: set[str], gists: dict[str, str]
    ) -> None:
        """`earlier` holds the ids of findings that may be restated; `gists` says which finding has which words."""
        super().__init__(staging, [Mail(one.source.id, _role(one.contribution), one.source.text) for one in pending])
        self._interest, self._findings, self._gists = interest, earlier | set(gists.values()), gists
        self._undecided = {one.source.id: one for one in pending}
        self.reasons: dict[UUID, str] = {}  # for each decided contribution; empty where it was cited

    def report_finding(
        self, *, source_ids: Sequence[str], text: str = "", speaks_to: str = "", restates: str = ""
    ) -> Result:
        ids = list(dict.fromkeys(source_ids))
        if not ids or any(pk not in self._undecided for pk in ids):
            return refuse("Cite at least one of this step's messages, and none that has been decided already.")
        if restates and restates not in self._findings:
            return refuse("That is not an earlier finding of this interest.")
        cited = [self._undecided[pk] for pk in ids]
        known = [self._gists.get(gist(one.source.text), "") for one in cited]
        if restates := restates or (known[0] if all(known) else ""):
            self._stage(Restatement, cited, finding_id=UUID(restates))
            self._gists.update({gist(one.source.text): restates for one in cited})
            return Result(ok=True, detail="Added to the earlier finding as one more source.", id=restates)
        checked = checked_text(
            text or cited[0].source.text[: settings.LUCID_MAX_FINDING], limit=settings.LUCID_MAX_FINDING
        )
        if isinstance(checked, Result):
            return checked
        if text and not is_grounded(checked, [one.source.text for one in cited], self._interest.text):
            return refuse("A finding may say only what its sources say. Leave out the text to use their own words.")
        if not self._staging.actions_left:
            self._finish("out-of-actions")
            return OUT_OF_ACTIONS
        finding_id = uuid4()
        speaks_to = speaks_to.strip() if speaks_to in self._interest.text else ""
        self._stage(
            Report, cited, finding_id=finding_id, text=checked, speaks_to=speaks_to, vector=cited[0].source.vector
        )
        self._findings.add(str(finding_id))
        self._gists.update({gist(one.source.text): str(finding_id) for one in cited})
        return Result(ok=True, id=str(finding_id))

    def finish_without_action(self, *, reason: str, message_ids: Sequence[str] = ()) -> Result:
        if isinstance(checked := checked_reason(reason), Result):
            return checked
        if any(pk not in self._undecided for pk in message_ids):
            return refuse("Name only this step's messages, and none that has been decided already.")
        # "All the rest" must not swallow a finding that was refused only for want of an action.
        if not message_ids and self.outcome == "out-of-actions":
            return OUT_OF_ACTIONS
        if rejected := [self._undecided[pk] for pk in dict.fromkeys(message_ids or self._undecided)]:
            self._stage(Rejection, rejected, reason=checked)
        return DONE

    def _stage(self, kind: type[Decision], decided: list[Pending], **fields: object) -> None:
        sources = [one.contribution for one in decided]
        # Holding the authors' mailboxes keeps a citation from crossing with their deleting the words.
        peers = {source.author_id for source in sources if source.author_id and kind is not Rejection}
        deliveries = [pk for one in decided for pk in one.deliveries]
        self._staging.add(kind(deliveries=deliveries, peers=peers, interest=self._interest, sources=sources, **fields))
        for one in decided:
            del self._undecided[one.source.id]
            self.reasons[one.contribution.pk] = str(fields.get("reason", ""))
        if not self._undecided:
            self._finish("reported" if "" in self.reasons.values() else "nothing-new")


def is_grounded(text: str, sources: list[str], interest: str) -> bool:
    """No link or figure that the sources lack, and mostly their words or the interest's."""
    said, text = " ".join(sources).casefold(), text.casefold()
    figures = re.compile(r"\d+(?:[.,:]\d+)*")
    links = [link.rstrip(".,;:!?)") for link in re.findall(r"(?:https?://|www\.)\S+", text)]
    if any(link not in said for link in links) or not set(figures.findall(text)) <= set(figures.findall(said)):
        return False
    stems = [word[:5] for word in re.findall(r"\w{4,}", text)]
    known = f"{said} {interest.casefold()}"
    return sum(stem in known for stem in stems) >= GROUNDED * len(stems) and (
        not stems or any(stem in said for stem in stems)
    )


def _role(contribution: Contribution) -> str:
    return "reply" if contribution.event and contribution.event.kind == Event.Kind.REPLY_SENT else "ambient"
