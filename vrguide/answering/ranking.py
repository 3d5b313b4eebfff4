"""Which passage suits a question best: by words, by meaning, and by a closer reading of the best few."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from vrguide.answering.keywords import Keywords
from vrguide.answering.passages import Library, Passage, plain
from vrguide.answering.words import base_language, tongue_of
from vrguide.space import Floats

# Fitted to benchmarks/questions/tuning.csv.
_CONTEXT, _WORDS, _ODDS = 0.5, 0.4, 0.05  # weights, where the likeness of the nearest gist has 1
_GIST_WORDS = 0.6  # of the score, when there are only keywords
_LEAST_BY_KEYWORDS, _LEAST_BY_MEANING = 0.38, 0.8
_LEAST_IN_ENGLISH, _LEAST_IN_OTHERS = 0.22, 0.42  # after the closer reading, whose two models differ
_SHORTLIST = 8
_CAUTION = 0.3  # how far a site's `caution` moves the least score
_NEARNESS = 0.15


class Meanings(Protocol):
    """A sentence model: a unit vector for each text."""

    def embed(self, texts: Sequence[str]) -> Floats: ...

    def embed_for_keeps(self, texts: Sequence[str]) -> Floats:
        """May store what it is given, so it never gets a visitor's words."""


class Reader(Protocol):
    def suitability(self, question: str, passages: Sequence[str]) -> Floats:
        """Log odds that each passage answers the question."""


@dataclass(frozen=True, slots=True)
class Match:
    number: int  # of the passage
    margin: float  # by which it is good enough, or is not
    odds: float = 0.0  # the reader's


class Ranking:
    """The library must have a passage. A `reader` serves only beside a `model`."""

    def __init__(self, library: Library, model: Meanings | None, reader: Reader | None) -> None:
        self._library, self._model, self._reader = library, model, reader
        self._terms = terms = tongue_of(library.language).terms
        passages = library.passages
        gists = [(n, gist) for n, each in enumerate(passages) for gist in (*each.wordings, each.gist) if gist]
        self._owners = np.array([number for number, _ in gists], int)
        self._gists = Keywords([terms(gist) for _, gist in gists])
        self._headed = [self._with_heading(each) for each in passages]
        self.keywords = Keywords([terms(text) for text in self._headed])
        if model:
            self._gist_vectors = model.embed_for_keeps([gist for _, gist in gists])
            self._text_vectors = model.embed_for_keeps([plain(each.text) for each in passages])

    def best(self, question: str, favoured: str | None = None) -> Match:
        """The `favoured` feature wins a close call, but its passage must be good enough without that."""
        scores, odds = self._first_scores(question), np.zeros(len(self._headed))
        favour = _NEARNESS * np.array(
            [bool(favoured) and p.feature == favoured for p in self._library.passages]
        )
        shortlist = np.argsort(-scores - favour, kind="stable")[:_SHORTLIST]
        least = _LEAST_BY_MEANING if self._model else _LEAST_BY_KEYWORDS
        if self._model and self._reader:
            odds[shortlist] = self._reader.suitability(question, [self._headed[n] for n in shortlist])
            least = _LEAST_IN_ENGLISH if base_language(self._library.language) == "en" else _LEAST_IN_OTHERS
        margins = scores + _ODDS * odds - least - _CAUTION * self._library.caution
        best = max(shortlist, key=lambda n: (margins[n] >= 0, margins[n] + favour[n]))
        return Match(int(best), float(margins[best]), float(odds[best]))

    def _first_scores(self, question: str) -> Floats:
        terms = self._terms(question)
        shares = self.keywords.shares(terms)
        if self._model is None:
            return _GIST_WORDS * self._by_passage(self._gists.shares(terms)) + (1 - _GIST_WORDS) * shares
        vector = self._model.embed([question])[0]
        likeness = self._by_passage(self._gist_vectors @ vector) + _CONTEXT * (self._text_vectors @ vector)
        scores: Floats = likeness + _WORDS * shares
        return scores

    def _by_passage(self, by_gist: Floats) -> Floats:
        best = np.zeros(len(self._headed))
        np.maximum.at(best, self._owners, by_gist)
        return best

    def _with_heading(self, passage: Passage) -> str:
        """A story seldom names what it stands in front of."""
        headings = passage.wordings or (f"{self._library.stories[passage.feature or ''].title}.",)
        return " ".join([*headings, plain(passage.text)])
