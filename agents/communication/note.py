"""The reflect step's tool: rewriting one interest's working note, and keeping what outlasts the interest."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from django.conf import settings

from agents.brains.materials import Lesson
from agents.brains.protocol import Mail, Result
from agents.communication.effects import Effect, Settling, Staging
from agents.communication.knowhow import checked_lesson
from agents.communication.tools import DONE, StepTools, checked_text
from discovery.interests import review_again
from discovery.knowhow.pieces import Words, learn
from discovery.models import Interest
from discovery.notes import record_note
from network.models import Delivery


@dataclass(kw_only=True)
class NoteRewrite(Effect):
    interest_id: UUID
    text: str
    remarks: list[UUID]
    lessons: list[Words] = field(default_factory=list)

    def apply(self, settling: Settling) -> bool:
        interest = Interest.objects.get(pk=self.interest_id)
        record_note(interest=interest, text=self.text, remarks=self.remarks)
        for words in self.lessons:
            learn(settling.mailboxes, interest=interest, words=words)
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

    def update_working_note(self, *, text: str, lessons: Sequence[Lesson] = ()) -> Result:
        if isinstance(checked := checked_text(text, limit=settings.LUCID_MAX_NOTE), Result):
            return checked
        # A lesson that will not do is left out: refusing the call over it would cost the user their note too.
        kept = (checked_lesson(lesson, remarks=[mail.text for mail in self._mail]) for lesson in lessons)
        self.rewrite.text, self.rewrite.lessons = checked, [words for words in kept if words]
        if not self.finished:
            self._staging.add(self.rewrite)
        self._finish(Delivery.Outcome.NOTED)
        return DONE
