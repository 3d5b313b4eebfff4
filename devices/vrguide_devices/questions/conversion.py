"""Whisper's published weights in CTranslate2's 8-bit form, made once and without PyTorch."""

import json
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from vrguide import cache

_VERSION = "1"
_TIME_STEP = 0.02  # seconds between Whisper's time tokens


def converted(source: Path, *, afresh: bool = False) -> Path:
    """The folder that faster-whisper loads. The cache keeps one for each source."""
    status = (source / "model.safetensors").stat()
    home = cache.cache_folder() / "whisper" / cache.content_key(str(source))
    folder = home / cache.content_key(_VERSION, f"{status.st_size} {status.st_mtime_ns}")
    if afresh or not folder.is_dir():
        home.mkdir(parents=True, exist_ok=True)
        for stale in home.glob("[!.]*"):
            shutil.rmtree(stale, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=home) as drafts:
            _convert(source, draft := Path(drafts) / "model")
            with suppress(OSError):  # another process was first
                draft.rename(folder)
    return folder


def _convert(source: Path, out: Path) -> None:
    shape, decoding = (
        json.loads((source / name).read_text("utf-8")) for name in ("config.json", "generation_config.json")
    )
    spec = WhisperSpec(
        *(shape[f"{side}_{n}"] for side in ("encoder", "decoder") for n in ("layers", "attention_heads"))
    )
    _Weights(source / "model.safetensors").fill(spec)
    numbers = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(numbers, key=numbers.get)
    times = [f"<|{step * _TIME_STEP:.2f}|>" for step in range(shape["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens + times)
    spec.config.suppress_ids = decoding.get("suppress_tokens", [])
    spec.config.suppress_ids_begin = decoding.get("begin_suppress_tokens", [])
    spec.config.lang_ids = sorted(decoding.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="int8")
    out.mkdir()
    spec.save(str(out))
    shutil.copyfile(source / "tokenizer.json", out / "tokenizer.json")
    (out / "preprocessor_config.json").write_text(json.dumps({"feature_size": shape["num_mel_bins"]}))


class _Weights:
    def __init__(self, file: Path) -> None:
        self._named = {
            n.removeprefix("model."): w.astype(np.float32, copy=False) for n, w in load_file(file).items()
        }

    def fill(self, spec: Any) -> None:
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = self._named[
            "decoder.embed_tokens.weight"
        ]
        for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            stack.position_encodings.encodings = self._named[f"{side}.embed_positions.weight"]
            self._norm(stack.layer_norm, f"{side}.layer_norm")
            for number, layer in enumerate(stack.layer):
                name = f"{side}.layers.{number}"
                self._attention(layer.self_attention, f"{name}.self_attn", "q k v", "out")
                if side == "decoder":
                    self._attention(layer.attention, f"{name}.encoder_attn", "q", "k v", "out")
                self._linear(layer.ffn.linear_0, f"{name}.fc1")
                self._linear(layer.ffn.linear_1, f"{name}.fc2")
                self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")

    def _attention(self, spec: Any, name: str, *fused: str) -> None:
        for linear, parts in zip(spec.linear, fused, strict=True):
            self._linear(linear, *(f"{name}.{part}_proj" for part in parts.split()))
        self._norm(spec.layer_norm, f"{name}_layer_norm")

    def _linear(self, spec: Any, *names: str) -> None:
        weights = [self._named[f"{name}.weight"] for name in names]
        spec.weight = np.concatenate(weights)
        no_bias = np.zeros(len(weights[0]), np.float32)
        spec.bias = np.concatenate([self._named.get(f"{name}.bias", no_bias) for name in names])

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._named[f"{name}.weight"], self._named[f"{name}.bias"]
