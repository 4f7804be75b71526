"""Downloads a model and rewrites it for CTranslate2 in 8 bits, without PyTorch.

Runs as a script in a process of its own: `conversion.py NAME FOLDER`. NAME is a Hugging Face name or a local folder.
Progress goes to standard error, and the reason for a failure to standard output.
"""

import json
import logging
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import BertWordPieceTokenizer, Tokenizer

Weights = dict[str, NDArray[Any]]

# Where each family keeps a layer's query, key, value, attention output and attention norm.
ATTENTION_PARTS = {
    "bert": ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"),
    "roberta": ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"),
    "mpnet": ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"),
}
FIRST_POSITION = 2  # for MPNet and RoBERTa
MPNET_MAX_DISTANCE = 128


class ConversionError(Exception):
    pass


class Source:
    """A model's original files."""

    def __init__(self, name: str, downloads: Path) -> None:
        self.name = name
        self._downloads = downloads

    def find(self, file: str) -> Path | None:
        if Path(self.name).is_dir():
            path = Path(self.name, file)
            return path if path.is_file() else None
        try:
            return Path(hf_hub_download(self.name, file, local_dir=self._downloads))
        except EntryNotFoundError:
            return None
        except Exception as error:  # The hub raises its HTTP client's errors too, and that client varies by version.
            raise self._failure(file) from error

    def require(self, file: str) -> Path:
        if path := self.find(file):
            return path
        raise self._failure(file)

    def options(self, file: str) -> dict[str, Any]:
        path = self.find(file)
        return dict(json.loads(path.read_bytes())) if path else {}

    def _failure(self, file: str) -> ConversionError:
        return ConversionError(
            f"Could not get {file} of {self.name}: check the model's name, your connection to Hugging Face "
            "and your free disk space, then try again."
        )


def convert(name: str, folder: Path) -> None:
    """Write the model beside `folder` and rename it, so that nobody ever sees half a model."""
    downloads, draft = Path(f"{folder}.download"), Path(f"{folder}.draft")
    source = Source(name, downloads)
    config = json.loads(source.require("config.json").read_bytes())
    if config.get("model_type") not in ATTENTION_PARTS or config.get("hidden_act") != "gelu":
        raise ConversionError(f"{name} is not a BERT, RoBERTa or MPNet model: set LUCID_ENCODER to one that is.")
    stored = load_file(source.require("model.safetensors"))
    weights = {key.removeprefix(f"{config['model_type']}."): value for key, value in stored.items()}
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    _write_tokenizer(source, config, draft)
    _write_description(source, config, weights, draft)
    _write_model(config, weights, draft)
    draft.rename(folder)
    shutil.rmtree(downloads, ignore_errors=True)


def _write_tokenizer(source: Source, config: dict[str, Any], draft: Path) -> None:
    if path := source.find("tokenizer.json"):
        tokenizer = Tokenizer.from_file(str(path))
    else:
        lowercase = source.options("tokenizer_config.json").get("do_lower_case", True)
        tokenizer = BertWordPieceTokenizer(str(source.require("vocab.txt")), lowercase=lowercase)
    longest = config["max_position_embeddings"] - FIRST_POSITION
    tokenizer.no_padding()
    tokenizer.enable_truncation(
        min(longest, source.options("sentence_bert_config.json").get("max_seq_length", longest))
    )
    tokenizer.save(str(draft / "tokenizer.json"))


def _write_description(source: Source, config: dict[str, Any], weights: Weights, draft: Path) -> None:
    labels = config.get("id2label", {})
    description = {
        "width": config["hidden_size"],
        "first_position": FIRST_POSITION if config["model_type"] == "mpnet" else None,
        "pools_first_token": source.options("1_Pooling/config.json").get("pooling_mode_cls_token", False),
        "labels": [labels[key] for key in sorted(labels, key=int)],
    }
    (draft / "description.json").write_text(json.dumps(description), encoding="utf-8")
    if "classifier.weight" in weights:
        np.savez(draft / "classifier.npz", weight=weights["classifier.weight"], bias=weights["classifier.bias"])
    elif head := {key: value for key, value in weights.items() if key.startswith("classifier.")}:
        np.savez(draft / "classifier.npz", allow_pickle=False, **head)


def _write_model(config: dict[str, Any], weights: Weights, draft: Path) -> None:
    model = specs.TransformerEncoderModelSpec(_build_encoder(config, weights))
    # Lucid passes token ids, so the vocabulary only has to be the right size.
    model.register_vocabulary([str(index) for index in range(model.get_vocabulary_size())])
    model.config.unk_token = model.config.bos_token = model.config.eos_token = "0"
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(draft))


def _build_encoder(config: dict[str, Any], weights: Weights) -> Any:
    is_mpnet = config["model_type"] == "mpnet"
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
        relative_attention_bias=is_mpnet,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    _fill_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")
    positions = weights["embeddings.position_embeddings.weight"]
    if is_mpnet:
        # With a relative bias CTranslate2 adds no positions, so they go in as the second embedding.
        encoder.embeddings[1].weight = positions
    else:
        encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
        encoder.position_encodings.encodings = positions[FIRST_POSITION if config["model_type"] == "roberta" else 0 :]
    for number, layer in enumerate(encoder.layer):
        _fill_layer(layer, weights, f"encoder.layer.{number}", config["model_type"])
        if is_mpnet:
            layer.self_attention.relative_attention_bias = weights["encoder.relative_attention_bias.weight"]
            layer.self_attention.relative_attention_max_distance = np.int32(MPNET_MAX_DISTANCE)
    return encoder


def _fill_layer(layer: Any, weights: Weights, prefix: str, family: str) -> None:
    query, key, value, output, norm = (f"{prefix}.attention.{part}" for part in ATTENTION_PARTS[family])
    _fill_linear(layer.self_attention.linear[0], weights, query, key, value)
    _fill_linear(layer.self_attention.linear[1], weights, output)
    _fill_norm(layer.self_attention.layer_norm, weights, norm)
    _fill_linear(layer.ffn.linear_0, weights, f"{prefix}.intermediate.dense")
    _fill_linear(layer.ffn.linear_1, weights, f"{prefix}.output.dense")
    _fill_norm(layer.ffn.layer_norm, weights, f"{prefix}.output.LayerNorm")


def _fill_linear(linear: Any, weights: Weights, *parts: str) -> None:
    linear.weight = np.concatenate([weights[f"{part}.weight"] for part in parts])
    linear.bias = np.concatenate([weights[f"{part}.bias"] for part in parts])


def _fill_norm(norm: Any, weights: Weights, part: str) -> None:
    norm.gamma = weights[f"{part}.weight"]
    norm.beta = weights[f"{part}.bias"]


def main(name: str, folder: str) -> int:
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        convert(name, Path(folder))
    except ConversionError as error:
        print(error)
    except OSError as error:
        print(f"Could not store {name} ({error.strerror}): make room in LUCID_CACHE and try again.")
    except (KeyError, TypeError, ValueError, SafetensorError):
        shutil.rmtree(f"{folder}.download", ignore_errors=True)
        print(f"The files of {name} are damaged or not those of a text encoder: try again, or choose another model.")
    else:
        return 0
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
