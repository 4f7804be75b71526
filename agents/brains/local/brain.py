"""The local brain's five steps."""

from collections.abc import Sequence

from django.conf import settings

from agents.brains.local.asking import asking_share, only_asks
from agents.brains.local.aspects import nearest_part
from agents.brains.local.knowhow import lessons_in
from agents.brains.local.learning import next_note, with_knowhow
from agents.brains.local.note import Label, read_note
from agents.brains.local.novelty import Novelty, compare, follows_up
from agents.brains.local.relevance import MOST_GAP_EFFECT, Bar
from agents.brains.local.wishes import Wishes
from agents.brains.local.words import terms
from agents.brains.materials import Answer, Ask, Passage, Prepare, Reflect, Review, Source, Vector
from agents.brains.protocol import OFFERS_PER_MESSAGE, Reason, Tools, Usage
from network.encoder import encode
from network.nearest import FLOOR

# A peer sends what falls just short, because what only the asker's agent can weigh may tip it.
ANSWER_SLACK = 0.04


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
        worth = [one.id for one in material.offers if _worth_sending(one, margins[one.id], bar, material.request)]
        chosen = sorted(worth, key=lambda key: -margins[key])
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
            elif reason := self._objection(source, novelty, bars, wishes, request, findings):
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

    def _objection(
        self,
        source: Source,
        novelty: Novelty,
        bars: list[Bar],
        wishes: Wishes,
        request: Passage,
        findings: list[Passage],
    ) -> Reason | None:
        # Whoever was told "Tuesdays" must hear "moved to Thursdays", above all if Thursdays do not suit.
        if novelty.announces_change:
            return None
        # "Try the print shop" shares no meaning with the request, but a person who had read it thought that it helps.
        if source.written_for_request:
            return Reason.RULED_OUT if wishes.rule_out(source.text) else None
        margin, bar = max(((bar.margin(source.text, source.vector), bar) for bar in bars), key=lambda pair: pair[0])
        answered = wishes.under(Label.MORE_LIKE) or len(findings) > len(wishes.under(Label.LESS_LIKE))
        # A feed has too many entries for each to be given the benefit of the doubt.
        if answered and source.author != "feed":
            margin += bar.answered_relief
        lean = wishes.lean(source, request.vector)
        if novelty.extends:
            margin = max(margin, 0.0)
        # The encoder runs only where it could change the outcome, and never against what the user said they like.
        elif -MOST_GAP_EFFECT <= margin + lean < (0 if lean > 0 else MOST_GAP_EFFECT):
            margin += bar.completeness(source.vector, self._encode)
        if margin + lean >= 0:
            return Reason.RULED_OUT if wishes.rule_out(source.text) else None
        if margin >= 0:
            return Reason.RULED_OUT
        return Reason.ONLY_ASKING if asking_share(source.text) > 0.5 else Reason.IRRELEVANT

    def _encode(self, texts: Sequence[str]) -> Vector:
        self.usage.model_calls += 1
        return encode(texts)


def _worth_sending(offer: Passage, margin: float, bar: Bar, request: Passage) -> bool:
    """A peer cannot see the asker's findings, so it goes by whether there may be one."""
    if margin >= -ANSWER_SLACK:
        return True
    # "The Corn Hall's class has moved" is barely near the request that the Corn Hall answered.
    near = float(offer.vector @ request.vector) >= FLOOR
    follows = margin >= -ANSWER_SLACK - bar.answered_relief or (near and follows_up(offer.text))
    return follows and bar.may_be_answered(offer.vector)
