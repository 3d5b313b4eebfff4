"""An encoder of the BERT family, run straight from its safetensors file.

The weights are read a layer at a time for each use, so that they take no memory between questions.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Encoding, Tokenizer

Singles = NDArray[np.float32]

_MOST_TOKENS = 128  # what sentence models are trained on
_BATCH = 32
_AT_ONCE = 128  # texts that go through a layer while it is in memory
_FIRST_POSITION = {"bert": 0, "xlm-roberta": 2}
_WORDS = "embeddings.word_embeddings.weight"  # most of a multilingual model, so only single rows are read
_LAYERS = "encoder.layer."


class Bert:
    def __init__(self, folder: Path) -> None:
        self._settings = json.loads((folder / "config.json").read_text("utf-8"))
        self.family = self._settings.get("model_type")
        if self.family not in _FIRST_POSITION:
            raise ValueError(f"its type is {self.family}, and not {' or '.join(_FIRST_POSITION)}")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._path = folder / "model.safetensors"
        with safe_open(self._path, "numpy") as file:
            stored = file.keys()
        self._names = {name.removeprefix("bert.").removeprefix("roberta."): name for name in stored}
        self._weights = self._read([n for n in self._names if n != _WORDS and not n.startswith(_LAYERS)])

    def encode(self, texts: Sequence[str | tuple[str, str]]) -> Iterator[tuple[int, Singles]]:
        """Each text's or pair's number and its (tokens, width) states. Those of one length go together."""
        encodings = [self._tokenizer.encode(*([text] if isinstance(text, str) else text)) for text in texts]
        by_length = sorted(range(len(texts)), key=lambda number: len(encodings[number].ids))
        for first in range(0, len(texts), _AT_ONCE):
            batches = defaultdict[tuple[int, int], list[int]](list)
            for place, number in enumerate(by_length[first : first + _AT_ONCE]):
                batches[len(encodings[number].ids), place // _BATCH].append(number)
            states = self._states([[encodings[number] for number in batch] for batch in batches.values()])
            for batch, found in zip(batches.values(), states, strict=True):
                yield from zip(batch, found, strict=True)

    def linear(self, name: str, states: Singles) -> Singles:
        flat = states.reshape(-1, states.shape[-1]) @ self._weights[f"{name}.weight"].T
        return (flat + self._weights[f"{name}.bias"]).reshape(*states.shape[:-1], -1)

    def _read(self, names: Sequence[str]) -> dict[str, Singles]:
        with safe_open(self._path, "numpy") as file:  # closing it frees the pages read
            return {name: np.asarray(file.get_tensor(self._names[name]), np.float32) for name in names}

    def _states(self, batches: Sequence[Sequence[Encoding]]) -> list[Singles]:
        with safe_open(self._path, "numpy") as file:
            words = file.get_slice(self._names[_WORDS])
            states = [np.array([self._embedded(words, each) for each in batch]) for batch in batches]
        for layer in range(self._settings["num_hidden_layers"]):
            names = [name for name in self._names if name.startswith(f"{_LAYERS}{layer}.")]
            self._weights |= self._read(names)
            states = [self._layer(f"{_LAYERS}{layer}", each) for each in states]
            for name in names:
                del self._weights[name]
        return states

    def _embedded(self, words: Singles, encoding: Encoding) -> Singles:
        tokens, segments = encoding.ids, encoding.type_ids
        states = np.concatenate([words[token : token + 1] for token in tokens]).astype(np.float32)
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
