"""An encoder of the BERT family, run straight from its safetensors file."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

Singles = NDArray[np.float32]

_MOST_TOKENS = 128  # what sentence models are trained on
_BATCH = 32
_FIRST_POSITION = {"bert": 0, "xlm-roberta": 2}
_WORDS = "embeddings.word_embeddings.weight"  # most of a multilingual model, so it stays on disk


class Bert:
    def __init__(self, folder: Path) -> None:
        self._settings = json.loads((folder / "config.json").read_text("utf-8"))
        self.family = self._settings.get("model_type")
        if self.family not in _FIRST_POSITION:
            raise ValueError(f"its type is {self.family}, and not {' or '.join(_FIRST_POSITION)}")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._file = safe_open(folder / "model.safetensors", "numpy")
        stored = self._file.keys()
        names = {name.removeprefix("bert.").removeprefix("roberta."): name for name in stored}
        self._words = self._file.get_slice(names.pop(_WORDS))
        with safe_open(folder / "model.safetensors", "numpy") as file:  # closing it frees the pages read
            self._weights: dict[str, Singles] = {
                short: file.get_tensor(name).astype(np.float32) for short, name in names.items()
            }

    def encode(self, texts: Sequence[str | tuple[str, str]]) -> Iterator[tuple[int, Singles]]:
        """Each text's or pair's number and its (tokens, width) states. Those of one length go together."""
        encodings = [self._tokenizer.encode(*([text] if isinstance(text, str) else text)) for text in texts]
        for length in {len(each.ids) for each in encodings}:
            alike = [number for number, each in enumerate(encodings) if len(each.ids) == length]
            for first in range(0, len(alike), _BATCH):
                batch = alike[first : first + _BATCH]
                states = np.array([self._embedded(encodings[n].ids, encodings[n].type_ids) for n in batch])
                for layer in range(self._settings["num_hidden_layers"]):
                    states = self._layer(f"encoder.layer.{layer}", states)
                yield from zip(batch, states, strict=True)

    def linear(self, name: str, states: Singles) -> Singles:
        flat = states.reshape(-1, states.shape[-1]) @ self._weights[f"{name}.weight"].T
        return (flat + self._weights[f"{name}.bias"]).reshape(*states.shape[:-1], -1)

    def _embedded(self, tokens: list[int], segments: list[int]) -> Singles:
        states = np.concatenate([self._words[token : token + 1] for token in tokens]).astype(np.float32)
        states += self._weights["embeddings.position_embeddings.weight"][_FIRST_POSITION[self.family] :][
            : len(tokens)
        ]
        states += self._weights["embeddings.token_type_embeddings.weight"][segments]
        return self._norm("embeddings", states)

    def _layer(self, name: str, states: Singles) -> Singles:
        shape = *states.shape[:2], self._settings["num_attention_heads"], -1
        query, key, value = (
            self.linear(f"{name}.attention.self.{part}", states).reshape(shape).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        affinity = query @ key.swapaxes(2, 3) * query.shape[3] ** -0.5
        attention = np.exp(affinity - affinity.max(axis=3, keepdims=True))
        attended = (attention / attention.sum(axis=3, keepdims=True) @ value).swapaxes(1, 2)
        states = states + self.linear(f"{name}.attention.output.dense", attended.reshape(states.shape))
        states = self._norm(f"{name}.attention.output", states)
        wide = _gelu(self.linear(f"{name}.intermediate.dense", states))
        return self._norm(f"{name}.output", states + self.linear(f"{name}.output.dense", wide))

    def _norm(self, name: str, states: Singles) -> Singles:
        spread = np.sqrt(states.var(axis=-1, keepdims=True) + self._settings["layer_norm_eps"])
        standard: Singles = (states - states.mean(axis=-1, keepdims=True)) / spread
        return standard * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(x: Singles) -> Singles:
    """Hendrycks and Gimpel's approximation: within 0.001, and several times quicker than erf."""
    result: Singles = 0.5 * x * (1 + np.tanh(0.7978846 * x * (1 + 0.044715 * x * x)))
    return result
