"""A sentence model of the BERT family, run straight from its safetensors file."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from scipy.special import erf, softmax
from tokenizers import Tokenizer

from vrguide import cache
from vrguide.space import Floats

Singles = NDArray[np.float32]

_MOST_TOKENS = 128  # what these models were trained on
_WORDS = "embeddings.word_embeddings.weight"  # most of a multilingual model, so it stays on disk


class SentenceModel:
    def __init__(self, folder: Path) -> None:
        self._settings = json.loads((folder / "config.json").read_text("utf-8"))
        if self._settings.get("model_type") != "bert":
            raise ValueError("it is not a BERT model")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        path = folder / "model.safetensors"
        self._identity = f"{path.resolve()} {path.stat().st_size} {path.stat().st_mtime_ns}"
        self._file = safe_open(path, "numpy")
        names = set(self._file.keys()) - {_WORDS}
        self._weights: dict[str, Singles] = {n: self._file.get_tensor(n).astype(np.float32) for n in names}

    def embed(self, texts: Sequence[str]) -> Floats:
        """(texts, width), of unit length."""
        return np.array([self._vector(text) for text in texts], float)

    def embed_for_keeps(self, texts: Sequence[str]) -> Floats:
        """Through the cache, and so only for the curator's texts."""
        key = cache.content_key(self._identity, *texts)
        data = cache.cached("sentences", key, lambda: self.embed(texts).astype("<f4").tobytes())
        return np.frombuffer(data, "<f4").reshape(len(texts), -1).astype(float)

    def _vector(self, text: str) -> Singles:
        tokens, table = self._tokenizer.encode(text).ids, self._file.get_slice(_WORDS)
        states = np.concatenate([table[token : token + 1] for token in tokens]).astype(np.float32)
        states += self._weights["embeddings.position_embeddings.weight"][: len(tokens)]
        states = self._norm(
            "embeddings", states + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        for layer in range(self._settings["num_hidden_layers"]):
            states = self._layer(f"encoder.layer.{layer}", states)
        mean: Singles = states.mean(axis=0)
        return mean / np.linalg.norm(mean)

    def _layer(self, name: str, states: Singles) -> Singles:
        shape = len(states), self._settings["num_attention_heads"], -1
        query, key, value = (
            self._linear(f"{name}.attention.self.{part}", states).reshape(shape).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attention = softmax(query @ key.swapaxes(1, 2) * query.shape[2] ** -0.5, axis=2)
        attended = (attention @ value).swapaxes(0, 1).reshape(states.shape)
        states = states + self._linear(f"{name}.attention.output.dense", attended)
        states = self._norm(f"{name}.attention.output", states)
        wide = self._linear(f"{name}.intermediate.dense", states)
        gelu = wide * (1 + erf(wide * 0.5**0.5)) / 2
        return self._norm(f"{name}.output", states + self._linear(f"{name}.output.dense", gelu))

    def _linear(self, name: str, states: Singles) -> Singles:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, name: str, states: Singles) -> Singles:
        spread = np.sqrt(states.var(axis=1, keepdims=True) + self._settings["layer_norm_eps"])
        standard: Singles = (states - states.mean(axis=1, keepdims=True)) / spread
        return standard * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
