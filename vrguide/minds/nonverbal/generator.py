"""One speaker's nonverbal behaviour, from one utterance to the next."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from vrguide.minds.nonverbal.choosing import CHANNELS, URGENT, choose, varied
from vrguide.minds.nonverbal.proposals import FeatureNames, Proposal, of_rule
from vrguide.minds.nonverbal.rulebook import rulebook
from vrguide.site.site import Site
from vrguide.speech.languages import base_language

_LONGEST_RUN, _REST_CHANCE = 5, 0.15  # sentences with gestures before one without; and from the third on
_AROUSAL = {"joy": 1, "happy": 1, "anger": 1, "angry": 1, "surprise": 1, "excited": 1, "pride": 0.5}
_AROUSAL |= {"sadness": -1, "sad": -1, "tired": -1, "bored": -1, "fear": -0.5, "worry": -0.5}
_SPAN_OF_AROUSAL = 0.6  # by which the strongest emotion scales how often and how far he moves


class Generator:
    def __init__(self, site: Site, language: str, random: np.random.Generator) -> None:
        base = base_language(language)
        self.book = rulebook(site.nonverbal, base)
        self._names, self._random = FeatureNames(site, language, base), random
        self._history: list[str] = []
        self._run = 0

    def would_repeat(self, lexeme: str) -> bool:
        return self._history == [lexeme] * 2

    def plan(
        self,
        words: Sequence[str],
        onsets: Sequence[float],
        given: Sequence[Proposal] = (),
        *,
        posture: str = "",
        emotion: str = "",
        intensity: float = 0.5,
        barred: Collection[str] = (),
    ) -> list[Proposal]:
        """What is `given` competes with the rules. Kinds that are `barred` are left out."""
        vigour = 1 + _SPAN_OF_AROUSAL * _AROUSAL.get(emotion.casefold(), 0) * intensity
        resting = self._run >= _LONGEST_RUN or (
            self._run >= 2 and self._random.random() < _REST_CHANCE / vigour
        )
        linked = {one.name for one in given}
        proposals = [*given, *(one for one in self._names.found(words) if one.name not in linked)]
        for rule, first, last in self.book.matches(words):
            if self._random.random() < rule.chance * vigour:
                proposed = of_rule(rule, first, last, self.book, posture)
                proposals += (replace(one, amount=one.amount * vigour) for one in proposed)
        allowed = [
            one
            for one in proposals
            if one.kind not in barred and not (resting and one.kind == "gesture" and one.priority > URGENT)
        ]
        chosen = varied(choose(allowed, onsets, self._random), self._history, self._random)
        self._run = self._run + 1 if any(CHANNELS[one.kind] == "arms" for one in chosen) else 0
        return chosen
