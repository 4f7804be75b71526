"""Runs the local brain's steps on plain strings, with the real encoder and tools that only record."""

from dataclasses import dataclass, field

from agents.brains.local import LocalBrain
from agents.brains.materials import Answer, Passage, Reflect, Remark, Review, Source
from agents.brains.protocol import Result
from network.encoder import encode


@dataclass
class Recorder:
    """Every id is the text that it stands for."""

    actions: int = 100
    note: str = ""
    posted: list = field(default_factory=list)
    findings: dict = field(default_factory=dict)
    restated: dict = field(default_factory=dict)
    reasons: dict = field(default_factory=dict)

    def update_working_note(self, *, text, lessons=()):
        self.note = text
        return Result(ok=True)

    def post_shared_message(self, *, text="", offer_ids=()):
        if len(self.posted) == self.actions:
            return Result(ok=False, out_of_actions=True)
        self.posted.append(text or list(offer_ids))
        return Result(ok=True)

    def report_finding(self, *, source_ids, text="", speaks_to="", restates=""):
        [source] = source_ids
        if restates:
            self.restated[source] = restates
        elif len(self.findings) == self.actions:
            return Result(ok=False, out_of_actions=True)
        else:
            self.findings[source] = speaks_to
        return Result(ok=True, id=restates or source)

    def finish_without_action(self, *, reason, message_ids=()):
        self.reasons |= dict.fromkeys(message_ids or ["all"], reason)
        return Result(ok=True)


def passages(*texts):
    return tuple(Passage(text, text, vector) for text, vector in zip(texts, encode(texts), strict=True))


def crowd_of(request, texts):
    """As if each text were another user's."""
    cosines = encode(texts) @ encode([request])[0]
    return tuple(sorted((float(cosine) for cosine in cosines if cosine >= 0.15), reverse=True)[:30])


def reflect(interest, *remarks, note=""):
    """One wake for each remark, so that only the note carries anything over."""
    for remark in remarks:
        tools = Recorder()
        remark = Remark(remark) if isinstance(remark, str) else remark
        LocalBrain().reflect(Reflect(interest, note, (remark,)), tools)
        note = tools.note
    return note


def answer(request, *offers, crowd=None):
    tools = Recorder()
    crowd = crowd_of(request, offers)[:1] if crowd is None else crowd
    LocalBrain().answer(Answer(passages(request)[0], passages(*offers), crowd), tools)
    return [offer for message in tools.posted for offer in message]


def review(interest, *replies, note="", findings=(), crowd=(), actions=100):
    tools = Recorder(actions)
    sources = tuple(Source(reply.id, reply.text, reply.vector) for reply in passages(*replies))
    material = Review(interest, note, "", sources, passages(*findings), (), passages(interest)[0], crowd)
    LocalBrain().review(material, tools)
    return tools
