"""The pretrained models that this Lucid needs."""

from django.conf import settings

from network.disclosure.names import NAME_MODEL
from network.disclosure.tagger import READER
from network.encoder import encoder_name
from network.encoder.entailment import ENTAILMENT_MODEL


def needed_models() -> list[str]:
    for_guidance = [ENTAILMENT_MODEL] if settings.LUCID_BRAIN == "local" else []
    return [encoder_name(), READER, NAME_MODEL, *for_guidance]
