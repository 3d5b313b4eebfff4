"""The guide's talk: a sentence at a time, with a place kept in each story."""

from collections.abc import Callable, Sequence

import numpy as np

from vrguide.minds.delivery import PAUSE, SPEECH, deliver
from vrguide.minds.outbox import Outbox, Sent, element
from vrguide.minds.phrasebook import Phrasebook
from vrguide.minds.steps import Steps, pause, unless, until
from vrguide.site.story import Sentence, sentences

_BREATH = 0.3  # seconds
_CLAUSE_WITHIN = 2.0
_HARDLY_BEGUN = 2.0  # into a sentence: what she wants repeated is then the one before
_SAID = f"{SPEECH}:end"


class Speaker:
    def __init__(
        self, phrasebook: Phrasebook, outbox: Outbox, clock: Callable[[], float], random: np.random.Generator
    ) -> None:
        self._phrasebook, self._outbox, self._clock, self._random = phrasebook, outbox, clock, random
        self._sentence = Sent(ended=True)  # the last one that he began
        self._murmur = Sent(ended=True)
        self._bookmarks: dict[str, int] = {}  # the sentence at which a story was left
        self._begun_at = 0.0  # of the sentence at the newest bookmark

    def say(self, phrase: str, feature: str, gesture: str | None = None, spot: str | None = None) -> Steps:
        said = self._phrasebook.phrase(phrase, feature, spot)
        if gesture and not said:
            yield from self.gesture(gesture)
        yield from self._speak(said, gesture)

    def recite(self, text: str) -> Steps:
        """Sentences of the curator's, with their links."""
        yield from self._speak(sentences(text))

    def murmur(self, phrase: str) -> Steps:
        """With no gesture, so that he keeps his pose."""
        for sentence in self._phrasebook.phrase(phrase, ""):
            self._murmur = self._outbox.send(deliver(sentence, self._random).behaviours[0])
            yield from self.finish_murmur()

    def finish_murmur(self) -> Steps:
        yield from until(self._murmur.has_ended)

    def gesture(self, lexeme: str) -> Steps:
        yield from until(self._outbox.send(element("gesture", id="alone", lexeme=lexeme)).has_ended)

    def tell(
        self, feature: str, *, resuming: bool = True, between: Callable[[], Steps] | None = None
    ) -> Steps:
        """From its bookmark, if it has one, and if `resuming` with a word about that."""
        story = self._phrasebook.story(feature)
        if resuming and feature in self._bookmarks:
            yield from self.say("resume", feature)
        for at in range(self._bookmarks.get(feature, 0), len(story)):
            self._bookmarks[feature], self._begun_at = at, self._clock()
            if between:
                yield from between()
            yield from self._speak(story[at : at + 1])
        self._bookmarks[feature] = len(story)  # she may yet leave during the feature's script

    def rewind(self, feature: str) -> None:
        """To the last sentence that she can have heard."""
        at, now = self._bookmarks.get(feature, 0), self._clock()
        if now - self._begun_at < _HARDLY_BEGUN or at == len(self._phrasebook.story(feature)):
            at = max(at - 1, 0)
        self._bookmarks[feature], self._begun_at = at, now

    def recall(self, other: "Speaker") -> None:
        """Takes his bookmarks. In a translation with other sentences they go as far in, or just short."""
        for feature, at in other._bookmarks.items():
            his, own = len(other._phrasebook.story(feature)), len(self._phrasebook.story(feature))
            self._bookmarks[feature] = at * own // max(his, 1)

    def close(self, feature: str) -> None:
        """Its story will next be told from the beginning."""
        self._bookmarks.pop(feature, None)

    def finish_sentence(self) -> Steps:
        yield from until(lambda: self._sentence.reached(_SAID))

    def finish_clause(self) -> Steps:
        """If that is soon done."""
        sentence, seen = self._sentence, len(self._sentence.passed)

        def at_a_pause() -> bool:
            return sentence.reached(_SAID) or any(PAUSE in point for point in sentence.passed[seen:])

        yield from unless(at_a_pause, pause(self._clock, _CLAUSE_WITHIN))

    def _speak(self, said: Sequence[Sentence], gesture: str | None = None) -> Steps:
        """A sentence that something more urgent cuts short is said again."""
        for at, sentence in enumerate(said):
            delivery = deliver(sentence, self._random, None if at else gesture)
            sent = Sent(cut=True)
            while sent.cut and _SAID not in sent.passed:
                sent = self._sentence = self._outbox.send(*delivery.behaviours)
                while not sent.reached(*delivery.finished_at):
                    yield
            yield from pause(self._clock, _BREATH)
