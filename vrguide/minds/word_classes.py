"""Semantic classes: they choose what a span of words shows, and say what a sentence stirs."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from vrguide.minds.delivery import Span
from vrguide.site.marks import Mark
from vrguide.site.story import Sentence
from vrguide.site.temperament import Stirring, WordClass
from vrguide.speech.languages import base_language

_ASIDE = "aside"  # the class of a span with no words
_WORD = re.compile(r"[^\W_]+")


class WordClasses:
    def __init__(self, classes: Mapping[str, WordClass], language: str) -> None:
        self._classes = classes
        self._turns: Counter[str] = Counter()
        self._listed = {
            name: frozenset(each.words.get(language, ()) + each.words.get(base_language(language), ()))
            for name, each in classes.items()
        }
        self._stems = {
            name: tuple(word[:-1] for word in words if word.endswith("*"))
            for name, words in self._listed.items()
        }

    def spans(self, sentence: Sentence) -> tuple[Span, ...]:
        """A span whose words are of no class is left to the rules for plain text."""
        shown = ((mark, self._show(mark, sentence.words)) for mark in sentence.marks)
        return tuple(Span(mark.first, mark.last, *show) for mark, show in shown if show)

    def stirred_by(self, sentence: Sentence) -> list[Stirring]:
        stirring = [name for name, each in self._classes.items() if each.stirs]
        return [self._classes[name].stirs for name in self._found(sentence.words, stirring)]

    def _show(self, mark: Mark, words: Sequence[str]) -> tuple[str, str] | None:
        name = mark.name or (_ASIDE if mark.bare else "")
        if not name:
            showing = [name for name, each in self._classes.items() if each.shows]
            found = self._found(words[mark.first : mark.last + 1], showing)
            name = max(found, key=found.__getitem__, default="")
        elif name not in self._classes:
            return "gesture", name.upper()
        if not name or not (shows := self._classes[name].shows):
            return None
        self._turns[name] += 1
        return shows[(self._turns[name] - 1) % len(shows)]

    def _found(self, words: Sequence[str], classes: Sequence[str]) -> dict[str, int]:
        """With the length of each one's longest word: "travel" says more than "I"."""
        found: dict[str, int] = {}
        for word in _WORD.findall(" ".join(words).casefold()):
            for name in classes:
                if word in self._listed[name] or word.startswith(self._stems[name]):
                    found[name] = max(found.get(name, 0), len(word))
        return found
