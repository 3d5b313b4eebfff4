"""The guide's talk: a sentence at a time, with a place kept in each story."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from vrguide.minds.delivery import PAUSE, SPEECH, Delivery, Orator
from vrguide.minds.feelings import SPEAKS, Feelings
from vrguide.minds.outbox import Outbox, Sent, element
from vrguide.minds.phrasebook import DISPENSABLE, Phrasebook
from vrguide.minds.steps import Steps, pause, unless, until
from vrguide.minds.word_classes import WordClasses
from vrguide.site.site import Site
from vrguide.site.story import Link, Sentence, sentences
from vrguide.site.temperament import NEUTRAL

_BREATH = 0.3  # seconds
_CLAUSE_WITHIN = 2.0
_HARDLY_BEGUN = 2.0  # into a sentence: what she wants repeated is then the one before
_SAID = f"{SPEECH}:end"


class Speaker:
    def __init__(
        self,
        site: Site,
        language: str,
        outbox: Outbox,
        clock: Callable[[], float],
        random: np.random.Generator,
    ) -> None:
        self._phrasebook, self._outbox, self._clock = Phrasebook(site, language), outbox, clock
        self._orator = Orator(site, language, random)
        self._classes = WordClasses(site.temperament.classes, language)
        self.feelings = Feelings(site.temperament, clock)
        self.posture = ""  # the pose of his arms, which decides what gestures he can make
        self._sentence = Sent(ended=True)  # the last one that he began
        self._murmur = Sent(ended=True)
        self._bookmarks: dict[str, int] = {}  # the sentence at which a story was left
        self._begun_at = 0.0  # of the sentence at the newest bookmark

    @property
    def busy(self) -> bool:
        return not (self._sentence.reached(_SAID) and self._murmur.ended)

    def say(self, phrase: str, feature: str, gesture: str | None = None, spot: str | None = None) -> Steps:
        said = self._word(phrase, feature, spot)
        if gesture and not said:
            yield from self.gesture(gesture)
        elif not said and phrase in DISPENSABLE:
            self._outbox.send(element("head", id="nod", lexeme="NOD", amount=0.4))
        yield from self._speak(said, gesture)

    def recite(self, text: str) -> Steps:
        """Sentences of the curator's, with their links."""
        yield from self._speak(sentences(text))

    def describe(self, thing: str) -> Steps:
        """An object's text. He points at it as he begins, unless those words point elsewhere."""
        said = list(self._phrasebook.story(thing))
        if said and not said[0].links:
            said[0] = replace(said[0], links=(Link(0, thing),))
        yield from self._speak(said or self._word("unknown", ""))

    def murmur(self, phrase: str) -> Steps:
        """With no gesture, so that he keeps his pose."""
        for sentence in self._word(phrase, ""):
            self._murmur = self._outbox.send(self._orator.deliver(sentence, still=True).behaviours[0])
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
        elif feature not in self._bookmarks:
            self.feelings.happen(feature)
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
        self._phrasebook.recall(other._phrasebook)
        self.feelings.recall(other.feelings)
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

    def _word(self, phrase: str, feature: str, spot: str | None = None) -> tuple[Sentence, ...]:
        """The occasion moves him first, and so colours the words that he finds for it."""
        self.feelings.happen(phrase)
        emotion, _ = self.feelings.strongest(SPEAKS)
        return self._phrasebook.phrase(phrase, feature, spot, emotion=emotion, time=self._clock())

    def _deliver(self, sentence: Sentence, gesture: str | None) -> Delivery:
        for stirring in self._classes.stirred_by(sentence):
            self.feelings.stir(stirring)
        emotion, intensity = self.feelings.strongest()
        return self._orator.deliver(
            sentence,
            gesture,
            spans=self._classes.spans(sentence),
            posture=self.posture,
            emotion="" if emotion == NEUTRAL else emotion,
            intensity=intensity,
        )

    def _speak(self, said: Sequence[Sentence], gesture: str | None = None) -> Steps:
        """A sentence that something more urgent cuts short is said again."""
        for at, sentence in enumerate(said):
            delivery = self._deliver(sentence, None if at else gesture)
            sent = Sent(cut=True)
            while sent.cut and _SAID not in sent.passed:
                sent = self._sentence = self._outbox.send(*delivery.behaviours)
                while not sent.reached(*delivery.finished_at):
                    yield
            yield from pause(self._clock, _BREATH)
