"""How much of a question's wording each text has, with rare words counting most."""

import difflib
import math
from collections.abc import Sequence

import numpy as np

from vrguide.answering.words import Words
from vrguide.space import Floats

PART, MISSPELT = 0.6, 0.8  # what such a word is worth, where the very word is worth 1

_SHORTEST_PART = 4  # letters that count as a part of a compound, or that can be recognised when misspelt
_LIKENESS = 0.82  # of a misspelt word: one wrong letter in six
_NAME_LIKENESS = 0.7  # names are misheard more
_BREVITY = 0.1  # of a share: of two texts with the same words, the one with less else wins


class Keywords:
    def __init__(self, texts: Sequence[Words]) -> None:
        self._count = len(texts)
        self._lengths = np.array([max(len(terms), 1) for terms in texts])
        self._holders: dict[str, list[int]] = {}
        for number, terms in enumerate(texts):
            for term in terms:
                self._holders.setdefault(term, []).append(number)

    def found(self, terms: Words) -> Floats:
        """(terms, texts): 1 where a text has the term, less where it has one like it, and else 0."""
        found = np.zeros((len(terms), self._count))
        for row, term in zip(found, terms, strict=True):
            for known, worth in self._likes(term):
                row[self._holders[known]] = np.maximum(row[self._holders[known]], worth)
        return found

    def shares(self, terms: Words) -> Floats:
        """For each text, from 0 to 1. A term that no text has weighs most, as the likeliest subject."""
        found = self.found(terms)
        weights = np.array([math.log(1 + self._count / (1 + np.count_nonzero(row))) for row in found])
        filled = np.minimum(found.sum(axis=0) / self._lengths, 1)
        shares: Floats = weights @ found / max(float(weights.sum()), 1e-9) * (1 - _BREVITY * (1 - filled))
        return shares

    def has_name(self, term: str) -> bool:
        """Spelt in any way, but not as a mere part of the term."""
        alike = [known for known in self._holders if known[0] == term[0]]
        return bool(difflib.get_close_matches(term, alike, 1, _NAME_LIKENESS))

    def _likes(self, term: str) -> list[tuple[str, float]]:
        likes = [(term, 1.0)] if term in self._holders else []
        if len(term) < _SHORTEST_PART or term.isdigit():
            return likes
        likes += [(known, PART) for known in self._holders if _compounded(term, known)]
        if not likes:
            alike = [known for known in self._holders if known[0] == term[0]]
            likes = [(known, MISSPELT) for known in difflib.get_close_matches(term, alike, 2, _LIKENESS)]
        return likes


def _compounded(one: str, other: str) -> bool:
    part, whole = (one, other) if len(one) < len(other) else (other, one)
    return len(part) >= _SHORTEST_PART and (whole.startswith(part) or whole.endswith(part))
