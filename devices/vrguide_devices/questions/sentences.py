"""Models that read: one gives the meaning of a text, the other how well a passage suits a question."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vrguide import cache
from vrguide.space import Floats
from vrguide_devices.questions.bert import Bert

_HEADS = {"bert": ("pooler.dense", "classifier"), "xlm-roberta": ("classifier.dense", "classifier.out_proj")}


class SentenceModel:
    def __init__(self, folder: Path) -> None:
        self._bert = Bert(folder)
        path = folder / "model.safetensors"
        self._identity = f"{path.resolve()} {path.stat().st_size} {path.stat().st_mtime_ns}"

    def embed(self, texts: Sequence[str]) -> Floats:
        """(texts, width), of unit length."""
        by_number = {number: states.mean(axis=0) for number, states in self._bert.encode(texts)}
        means = np.array([by_number[number] for number in range(len(texts))], float)
        vectors: Floats = means / np.linalg.norm(means, axis=1, keepdims=True)
        return vectors

    def embed_for_keeps(self, texts: Sequence[str]) -> Floats:
        """Through the cache, and so only for the curator's texts."""
        key = cache.content_key(self._identity, *texts)
        data = cache.cached("sentences", key, lambda: self.embed(texts).astype("<f4").tobytes())
        return np.frombuffer(data, "<f4").reshape(len(texts), -1).astype(float)


class Reranker:
    """A cross-encoder: it reads the question and the passage together."""

    def __init__(self, folder: Path) -> None:
        self._bert = Bert(folder)

    def suitability(self, question: str, passages: Sequence[str]) -> Floats:
        """Log odds: about -11 for a passage on something else, and up to 11."""
        pooler, verdict = _HEADS[self._bert.family]
        odds = np.zeros(len(passages))
        for number, states in self._bert.encode([(question, passage) for passage in passages]):
            odds[number] = self._bert.linear(verdict, np.tanh(self._bert.linear(pooler, states[0])))[0]
        return odds
