import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from network.disclosure.names import NAME_MODEL
from network.encoder import DIMENSIONS, encode, encoder_name, vectors
from network.encoder.entailment import ENTAILMENT_MODEL
from network.encoder.store import model_folder
from network.encoder.transformer import load_transformer


def test_vectors_are_those_of_the_original_model():
    # The first values that sentence-transformers gives for this sentence, in 32 bits.
    assert encode(["This is an example sentence"])[0, :3] == pytest.approx([0.0225, -0.0783, -0.0230], abs=0.01)


def test_any_text_gives_a_unit_vector():
    result = encode(["", "rye " * 2000, "\ud800 好"])
    assert result.shape == (3, DIMENSIONS)
    assert np.linalg.norm(result, axis=1) == pytest.approx(1, abs=1e-5)


def test_no_texts_give_no_rows():
    assert encode([]).shape == (0, DIMENSIONS)


def test_batches_and_threads_keep_each_text_with_its_vector(monkeypatch):
    monkeypatch.setattr(vectors, "REMEMBERED_VECTORS", 0)
    texts = ["The mill by the river sells dark rye flour on Saturdays", "kayak", "My laptop will not start", "kayak"]
    together = encode(texts)
    with ThreadPoolExecutor(4) as pool:
        alone = np.concatenate(list(pool.map(lambda text: encode([text]), texts)))
    assert (together * alone).sum(axis=1).min() > 0.99
    assert not vectors._recent


def test_a_multilingual_encoder_matches_across_languages(settings):
    settings.LUCID_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    english, german, unrelated = encode(["Where can I buy bread?", "Wo kann ich Brot kaufen?", "Mein Auto ist kaputt"])
    assert english @ german > 0.8
    assert english @ unrelated < 0.4
    assert not english[384:].any()


def test_an_unusable_model_gets_one_sentence_and_leaves_nothing(settings, tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "t5"}')
    settings.LUCID_CACHE, settings.LUCID_ENCODER = tmp_path / "cache", str(tmp_path)
    with pytest.raises(CommandError, match="is not a BERT, RoBERTa or MPNet model: set LUCID_ENCODER"):
        call_command("fetch_models")
    assert not model_folder(str(tmp_path)).exists()


def test_a_process_keeps_only_one_occasional_model():
    encoder = load_transformer(encoder_name())
    names = weakref.ref(load_transformer(NAME_MODEL, occasional=True))
    assert names() is load_transformer(NAME_MODEL, occasional=True)
    load_transformer(ENTAILMENT_MODEL, occasional=True)
    assert (names(), load_transformer(encoder_name())) == (None, encoder)
