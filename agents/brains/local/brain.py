"""The local brain's five steps."""

from collections.abc import Sequence

from django.conf import settings

from agents.brains.local.asking import asking_share, only_asks
from agents.brains.local.aspects import nearest_part
from agents.brains.local.knowhow import lessons_in
from agents.brains.local.learning import next_note, with_knowhow
from agents.brains.local.note import Label, read_note
from agents.brains.local.novelty import compare
from agents.brains.local.relevance import Bar
from agents.brains.local.wishes import Wishes
from agents.brains.local.words import terms
from agents.brains.materials import Answer, Ask, Passage, Prepare, Reflect, Review, Source, Vector
from agents.brains.protocol import Reason, Tools, Usage
from network.encoder import encode

OFFERS_PER_MESSAGE = 3
# A peer sends what falls just short, because the asker's preferences, which it cannot see, may tip it.
ANSWER_SLACK = 0.02


class LocalBrain:
    def __init__(self) -> None:
        self.usage = Usage()

    def reflect(self, material: Reflect, tools: Tools) -> None:
        tools.update_working_note(text=next_note(material, self._encode), lessons=lessons_in(material))

    def ask(self, material: Ask, tools: Tools) -> None:
        wording = material.last_wording or material.interest
        additions = [
            line.text
            for line in read_note(material.note)
            if line.label == Label.ALSO and not terms(line.text) <= terms(wording)
        ]
        if additions:
            addition = f"\nAlso looking for: {'; '.join(additions)}."[: settings.LUCID_MAX_MESSAGE // 2]
            wording = wording[: settings.LUCID_MAX_MESSAGE - len(addition)] + addition
        result = tools.post_shared_message(text=wording)
        if not result.ok and not result.out_of_actions:
            tools.finish_without_action(reason=Reason.NOTHING_TO_SHARE)

    def prepare(self, material: Prepare) -> list[str]:
        return ["" if only_asks(passage) else passage for passage in material.passages]

    def answer(self, material: Answer, tools: Tools) -> None:
        bar = Bar(material.request.text, material.request.vector, material.crowd, material.network_offers)
        margins = {offer.id: bar.margin(offer.text, offer.vector) for offer in material.offers}
        chosen = sorted((key for key in margins if margins[key] >= -ANSWER_SLACK), key=lambda key: -margins[key])
        if not chosen:
            tools.finish_without_action(reason=Reason.IRRELEVANT)
        for start in range(0, len(chosen), OFFERS_PER_MESSAGE):
            if not tools.post_shared_message(offer_ids=chosen[start : start + OFFERS_PER_MESSAGE]).ok:
                return

    def review(self, material: Review, tools: Tools) -> None:
        request = material.request or Passage("", material.interest, self._encode([material.interest])[0])
        note = with_knowhow(material.note, material.knowhow, self._encode)
        wishes = Wishes(note=note, interest=material.interest, encode=self._encode)
        bars = [Bar(request.text, request.vector, material.crowd, material.network_offers)]
        bars += [
            Bar(subject, self._encode([subject])[0], material.crowd, material.network_offers)
            for subject in wishes.under(Label.ALSO)
        ]
        findings = list(material.findings)
        for source in material.sources:
            novelty = compare(source, findings, request)
            if novelty.restates:
                result = tools.report_finding(source_ids=[source.id], restates=novelty.restates.id)
            # Whoever was told "Tuesdays" must hear "moved to Thursdays", above all if Thursdays do not suit.
            elif not novelty.announces_change and (reason := _objection(source, bars, wishes, request)):
                result = tools.finish_without_action(reason=reason, message_ids=[source.id])
            else:
                part = nearest_part(material.interest, source.vector, self._encode)
                result = tools.report_finding(source_ids=[source.id], speaks_to=part)
                if result.ok:
                    findings.append(Passage(result.id, source.text, source.vector))
            if result.out_of_actions:
                return
            if not result.ok:
                tools.finish_without_action(reason=Reason.ALREADY_KNOWN, message_ids=[source.id])

    def _encode(self, texts: Sequence[str]) -> Vector:
        self.usage.model_calls += 1
        return encode(texts)


def _objection(source: Source, bars: list[Bar], wishes: Wishes, request: Passage) -> Reason | None:
    # "Try the print shop" shares no meaning with the request, but a person who had read it thought that it helps.
    if source.written_for_request:
        return Reason.RULED_OUT if wishes.rule_out(source.text) else None
    margin = max(bar.margin(source.text, source.vector) for bar in bars)
    if margin + wishes.lean(source, request.vector) >= 0:
        return Reason.RULED_OUT if wishes.rule_out(source.text) else None
    if margin >= 0:
        return Reason.RULED_OUT
    return Reason.ONLY_ASKING if asking_share(source.text) > 0.5 else Reason.IRRELEVANT
