from agents.brains.local.relevance import Bar
from agents.brains.materials import Answer, Ask, Prepare, Reflect, Review
from agents.brains.protocol import Reason, Tools, Usage
from network.encoder import encode


class LocalBrain:
    def __init__(self) -> None:
        self.usage = Usage()

    def reflect(self, material: Reflect, tools: Tools) -> None:
        tools.update_working_note(text=f"Looking for: {material.interest}")

    def ask(self, material: Ask, tools: Tools) -> None:
        tools.post_shared_message(text=material.last_wording or material.interest)

    def prepare(self, material: Prepare) -> list[str]:
        return list(material.passages)

    def answer(self, material: Answer, tools: Tools) -> None:
        bar = Bar(material.request.text, material.request.vector, material.crowd)
        chosen = [offer.id for offer in material.offers if bar.margin(offer.text, offer.vector) >= 0]
        if not chosen:
            tools.finish_without_action(reason=Reason.IRRELEVANT)
        for start in range(0, len(chosen), 3):
            if not tools.post_shared_message(offer_ids=chosen[start : start + 3]).ok:
                return

    def review(self, material: Review, tools: Tools) -> None:
        self.usage.model_calls += 1
        request = material.request
        bar = Bar(material.interest, request.vector if request else encode([material.interest])[0], material.crowd)
        for source in material.sources:
            if bar.margin(source.text, source.vector) < 0:
                tools.finish_without_action(reason=Reason.IRRELEVANT, message_ids=[source.id])
            elif tools.report_finding(source_ids=[source.id]).out_of_actions:
                return
