"""Picks the passage for a question, and judges whether it answers it, is only on its subject, or neither."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from vrguide.answering.commands import command_in
from vrguide.answering.keywords import Keywords
from vrguide.answering.passages import Library, plain
from vrguide.answering.words import tongue_of, words
from vrguide.questions import MOST_CHARACTERS, Answer, Question
from vrguide.space import Floats


class Meanings(Protocol):
    """A sentence model: a unit vector for each text."""

    def embed(self, texts: Sequence[str]) -> Floats: ...

    def embed_for_keeps(self, texts: Sequence[str]) -> Floats:
        """May store what it is given, so it never gets a visitor's words."""


@dataclass(frozen=True, slots=True)
class Weights:
    meaning: float
    context: float
    gist: float
    said: float
    least: float  # score below which a question is declined


# Fitted to benchmarks/questions/tuning.csv.
_WITH_MODEL = Weights(0.45, 0.25, 0.15, 0.15, 0.4)
_BY_KEYWORDS = Weights(0.0, 0.0, 0.6, 0.4, 0.4)
_CAUTION = 0.2  # how far a site's `caution` moves the least score
_NEARNESS = 0.08  # added for the feature at which she says "this"


class Librarian:
    """With no `model` it goes by keywords alone."""

    def __init__(self, library: Library, model: Meanings | None = None) -> None:
        self._library, self._model = library, model
        self._tongue = tongue = tongue_of(library.language)
        self._weights = _WITH_MODEL if model else _BY_KEYWORDS
        passages = library.passages
        gists = [(n, gist) for n, each in enumerate(passages) for gist in (*each.wordings, each.gist) if gist]
        self._owners = np.array([number for number, _ in gists], int)
        self._gists = Keywords([tongue.terms(gist) for _, gist in gists])
        self._said = Keywords(
            [tongue.terms(" ".join([*each.wordings, plain(each.text)])) for each in passages]
        )
        self._titles = Keywords(
            [tongue.terms(f"{each.title} {name}") for name, each in library.stories.items()]
        )
        self._worded = {words(wording): each for each in reversed(passages) for wording in each.wordings}
        if model and passages:
            self._gist_vectors = model.embed_for_keeps([gist for _, gist in gists])
            self._said_vectors = model.embed_for_keeps([plain(each.text) for each in passages])

    def answer(self, question: Question) -> Answer:
        text = " ".join(question.text[:MOST_CHARACTERS].split())
        declined = Answer(question.number, "declined", text)
        if not words(text):
            return replace(declined, kind="unheard")
        if passage := self._worded.get(words(text)):
            return replace(declined, kind="answer", feature=passage.feature, text=passage.text)
        if order := command_in(text, self._tongue):
            command, where = order
            if command != "go_to":
                return replace(declined, kind="command", command=command)
            feature = self._place(where)
            return (
                replace(declined, kind="command", command=command, feature=feature) if feature else declined
            )
        if feature := self._asked_about(text, question.near):
            return replace(declined, kind="answer", feature=feature, text=self._library.stories[feature].text)
        if (best := self._best(text, question.near)) is None:
            return declined
        passage = self._library.passages[best]
        answers = self._answers(best, text)
        return replace(
            declined, kind="answer" if answers else "related", feature=passage.feature, text=passage.text
        )

    def scores(self, text: str) -> Floats:
        """For each passage, from about 0 to 1."""
        terms, weights = self._tongue.terms(text), self._weights
        by_gist = weights.gist * self._gists.shares(terms)
        scores = weights.said * self._said.shares(terms)
        if self._model:
            vector = self._model.embed([text])[0]
            by_gist += weights.meaning * (self._gist_vectors @ vector)
            scores += weights.context * (self._said_vectors @ vector)
        best_gist = np.zeros(len(scores))
        np.maximum.at(best_gist, self._owners, by_gist)
        return scores + best_gist

    def _best(self, text: str, near: str | None) -> int | None:
        passages = self._library.passages
        if not passages:
            return None
        scores = self.scores(text)
        enough = scores >= self._weights.least + _CAUTION * self._library.caution
        if near and self._tongue.pointing.intersection(words(text)):
            scores += _NEARNESS * np.array([each.feature == near for each in passages])
        return int(np.argmax(scores * enough)) if enough.any() else None

    def _answers(self, number: int, text: str) -> bool:
        """Likeness cannot tell "how wide" from "how deep", so the passage must have all that is asked for."""
        passage = self._library.passages[number]
        foreseen = {word for wording in passage.wordings for word in words(wording)}
        terms = self._tongue.terms(text)
        return (
            bool(terms)
            and self._tongue.pointed.intersection(words(text)) <= foreseen
            and bool(self._said.found(terms)[:, number].all())
        )

    def _asked_about(self, text: str, near: str | None) -> str | None:
        """The feature, if she wants no more than its story: "tell me about the well", "what is this?"."""
        said = words(text)
        if self._tongue.pointed.intersection(said):
            return None
        if terms := self._tongue.terms(text):
            titled = (
                name
                for name, each in self._library.stories.items()
                if self._tongue.terms(each.title) == terms
            )
            feature = next(titled, None)
        else:
            feature = near if self._tongue.pointing.intersection(said) else None
        story = self._library.stories.get(feature or "")
        return feature if story and story.text else None

    def _place(self, where: str) -> str | None:
        """By its title, or else by what is told there: "the skeleton" is at the well."""
        shares = self._titles.shares(self._tongue.terms(where))
        if shares.size and shares.max() > 0.5:
            return list(self._library.stories)[int(shares.argmax())]
        best = self._best(where, None)
        return None if best is None else self._library.passages[best].feature
