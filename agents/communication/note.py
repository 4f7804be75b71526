"""The reflect step's tool: rewriting one interest's working note."""

from dataclasses import dataclass
from uuid import UUID

from django.conf import settings

from agents.brains.protocol import Mail, Result
from agents.communication.effects import Effect, Settling, Staging
from agents.communication.tools import DONE, StepTools, checked_text
from discovery.interests import review_again
from discovery.models import Interest
from discovery.notes import record_note
from network.models import Delivery


@dataclass(kw_only=True)
class NoteRewrite(Effect):
    interest_id: UUID
    text: str
    remarks: list[UUID]

    def apply(self, settling: Settling) -> bool:
        interest = Interest.objects.get(pk=self.interest_id)
        record_note(interest=interest, text=self.text, remarks=self.remarks)
        # This wake's own rejections were made under the new note, and are stored after this.
        review_again(settling.mailboxes, interest=interest)
        settling.outcomes[Delivery.Outcome.NOTED, ""] += self.deliveries
        return True


class NoteTools(StepTools):
    offered = ("read_available_messages", "update_working_note")

    def __init__(self, staging: Staging, *, interest: Interest, deliveries: list[Delivery]) -> None:
        roles = [delivery.event.kind.removesuffix("-given") for delivery in deliveries]
        super().__init__(
            staging, [Mail(str(d.event_id), r, d.event.text) for d, r in zip(deliveries, roles, strict=True)]
        )
        self.rewrite = NoteRewrite(
            deliveries=[delivery.pk for delivery in deliveries],
            interest_id=interest.pk,
            text="",
            remarks=[delivery.event_id for delivery in deliveries],
        )

    def update_working_note(self, *, text: str) -> Result:
        if isinstance(checked := checked_text(text, limit=settings.LUCID_MAX_NOTE), Result):
            return checked
        self.rewrite.text = checked
        if not self.finished:
            self._staging.add(self.rewrite)
        self._finish(Delivery.Outcome.NOTED)
        return DONE
