"""The six tools, all closed. A step opens the ones that it may use by overriding them."""

from collections.abc import Sequence

from agents.brains.materials import Lesson
from agents.brains.protocol import Mail, Reason, Result
from agents.communication.effects import Staging
from network.refusals import Refusal
from network.texts import clean_text

DONE = Result(ok=True)
OUT_OF_ACTIONS = Result(ok=False, detail="No action is left. The rest will come back later.", out_of_actions=True)


def refuse(detail: str) -> Result:
    return Result(ok=False, detail=detail)


def checked_text(text: object, *, limit: int) -> str | Result:
    try:
        return clean_text(text, field="text", limit=limit)
    except Refusal as refusal:
        return refuse(f"text: {refusal.message}")


def checked_reason(reason: str) -> Reason | Result:
    return Reason(reason) if reason in list(Reason) else refuse(f"The reason must be one of {', '.join(Reason)}.")


class StepTools:
    offered: tuple[str, ...] = ()

    def __init__(self, staging: Staging, mail: list[Mail]) -> None:
        self._staging = staging
        self._mail = mail
        self.outcome = ""  # a short name for how the step ended; empty until it has
        self.finished = False

    def read_available_messages(self) -> list[Mail]:
        return list(self._mail)

    def update_working_note(self, *, text: str, lessons: Sequence[Lesson] = ()) -> Result:
        return self._closed()

    def post_shared_message(self, *, text: str = "", offer_ids: Sequence[str] = ()) -> Result:
        return self._closed()

    def send_direct_message(self, *, peer_id: str, text: str) -> Result:
        return self._closed()

    def report_finding(
        self, *, source_ids: Sequence[str], text: str = "", speaks_to: str = "", restates: str = ""
    ) -> Result:
        return self._closed()

    def finish_without_action(self, *, reason: str, message_ids: Sequence[str] = ()) -> Result:
        return self._closed()

    def _closed(self) -> Result:
        return refuse(f"That tool is not available in this step. Use {', '.join(self.offered)}.")

    def _finish(self, outcome: str) -> None:
        self.outcome, self.finished = outcome, True
