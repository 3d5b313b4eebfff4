"""Tells orders from questions, and judges whether a passage answers, is only on the subject, or neither."""

from dataclasses import replace

from vrguide.answering.commands import command_in
from vrguide.answering.keywords import MISSPELT, Keywords
from vrguide.answering.passages import Library
from vrguide.answering.ranking import Match, Meanings, Ranking, Reader
from vrguide.answering.words import tongue_of, words
from vrguide.questions import MOST_CHARACTERS, Answer, Question

_SURE = 4.5  # a reader's log odds; no uncovered question of the tuning set reaches them


class Librarian:
    """With no `model` it goes by keywords alone."""

    def __init__(self, library: Library, model: Meanings | None = None, reader: Reader | None = None) -> None:
        self._library = library
        self._tongue = tongue = tongue_of(library.language)
        self._ranking = Ranking(library, model, reader) if library.passages else None
        self._titles = Keywords(
            [tongue.terms(f"{each.title} {name}") for name, each in library.stories.items()]
        )
        self._titled = {tongue.terms(each.title): name for name, each in library.stories.items()}
        self._names = tongue.terms(" ".join(library.names))
        self._worded = {
            words(wording): each for each in reversed(library.passages) for wording in each.wordings
        }

    def answer(self, question: Question) -> Answer:
        text = " ".join(question.text[:MOST_CHARACTERS].split())
        declined = Answer(question.number, "declined", text)
        if not words(text):
            return replace(declined, kind="unheard")
        if passage := self._worded.get(words(text)):
            return replace(declined, kind="answer", feature=passage.feature, text=passage.text)
        if order := command_in(text, self._tongue):
            command, where = order
            feature = self._place(where, text) if where else None
            return (
                declined
                if where and not feature
                else replace(declined, kind="command", command=command, feature=feature)
            )
        near = question.near if self._tongue.pointing.intersection(words(text)) else None
        if feature := self._story_wanted(text, near):
            return replace(declined, kind="answer", feature=feature, text=self._library.stories[feature].text)
        if self._names_a_stranger(text) or (match := self._match(text, near)) is None:
            return declined
        passage = self._library.passages[match.number]
        found = replace(declined, feature=passage.feature, text=passage.text)
        return replace(found, kind="answer" if self._answers(match, text) else "related")

    def _match(self, text: str, near: str | None = None) -> Match | None:
        match = self._ranking.best(text, near) if self._ranking else None
        return match if match and match.margin >= 0 else None

    def _names_a_stranger(self, text: str) -> bool:
        """To a model, the Eiffel Tower is much like ours."""
        ranking = self._ranking
        return ranking is not None and any(
            term not in self._names and not ranking.keywords.has_name(term)
            for term in self._tongue.names(text)
        )

    def _answers(self, match: Match, text: str) -> bool:
        """Likeness cannot tell "how wide" from "how deep", so the passage must have all that is asked for."""
        assert self._ranking
        foreseen = {
            word for wording in self._library.passages[match.number].wordings for word in words(wording)
        }
        found = self._ranking.keywords.found(self._tongue.terms(text))[:, match.number]
        same_kind = self._tongue.pointed.intersection(words(text)) <= foreseen
        return match.odds >= _SURE or bool(same_kind and found.size and found.min() >= MISSPELT)

    def _story_wanted(self, text: str, near: str | None) -> str | None:
        """The feature, if she asks for no more than its story: "tell me about the well", "what is this?"."""
        terms = self._tongue.terms(text)
        feature = self._titled.get(terms) if terms else near
        story = self._library.stories.get(feature or "")
        return feature if story and story.text and self._tongue.pointed.isdisjoint(words(text)) else None

    def _place(self, where: str, whole: str) -> str | None:
        """By its title, or else by what is told there: "the skeleton" is at the well."""
        terms = self._tongue.terms(where)
        if terms in self._titled:
            return self._titled[terms]
        shares = self._titles.shares(terms)
        if shares.size and shares.max() > 0.5:
            return list(self._library.stories)[int(shares.argmax())]
        match = None if self._names_a_stranger(whole) else self._match(where)
        return self._library.passages[match.number].feature if match else None
