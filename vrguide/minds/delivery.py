"""A sentence as BML: its speech, what its author asked for, and what the nonverbal rules add."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vrguide.bml.actions import Gesture
from vrguide.minds.nonverbal.generator import Generator
from vrguide.minds.nonverbal.parsing import onsets
from vrguide.minds.nonverbal.proposals import AUTHORED, INTENDED, Proposal, showing
from vrguide.minds.nonverbal.writing import Score, speech_element
from vrguide.site.site import Site
from vrguide.site.story import Sentence, pauses_after

SPEECH = "s"
PAUSE = "pause"  # begins the id of a marker at which the speaker can break off
_INSTEAD = {"BECKON": "THIS_WAY", "WAVE": "GREET", "SHRUG": "WEIGH"}  # of opening so for the third time


@dataclass(frozen=True, slots=True)
class Delivery:
    behaviours: tuple[str, ...]  # the speech is the first
    finished_at: tuple[str, ...]  # the points after which the next sentence finds the body free


@dataclass(frozen=True, slots=True)
class Span:
    """What an author asks for on the words from `first` to `last`. It wins over every rule."""

    first: int
    last: int
    kind: str  # gesture, head, face, gaze or pointing
    name: str  # the lexeme, or the target
    amount: float | None = None


class Orator:
    """One character's delivery. He remembers his last gestures."""

    def __init__(self, site: Site, language: str, random: np.random.Generator) -> None:
        self._generator = Generator(site, language, random)

    def deliver(
        self,
        sentence: Sentence,
        gesture: str | None = None,
        *,
        spans: Sequence[Span] = (),
        posture: str = "",
        emotion: str = "",
        intensity: float = 0.5,
        still: bool = False,
    ) -> Delivery:
        """`gesture` opens it, unless a link or a span needs the arms. `still` gives the speech alone."""
        words, times = sentence.words, onsets(sentence.words)
        given = asked_for(sentence, spans)
        if gesture:
            gesture = _INSTEAD.get(gesture, gesture) if self._generator.would_repeat(gesture) else gesture
            given.append(Proposal("gesture", 0, 0, INTENDED, gestures=(Gesture(gesture),)))
        chosen = []
        if words and not still:
            chosen = self._generator.plan(
                words, times, given, posture=posture, emotion=emotion, intensity=intensity
            )
        score = Score(SPEECH, chosen, times, may_wait=True)
        pauses = {f"{PAUSE}{at}": at for at in range(1, len(words)) if pauses_after(words[at - 1])}
        speech = speech_element(SPEECH, words, pauses | score.markers)
        finished_at = (f"{SPEECH}:end", *(f"{name}:relax" for name in score.behaviours))
        return Delivery((speech, *score.behaviours.values()), finished_at)


def asked_for(sentence: Sentence, spans: Sequence[Span]) -> list[Proposal]:
    links = [one for link in sentence.links for one in showing(link.word, link.target, AUTHORED)]
    return [*links, *(_proposal(span, len(sentence.words) - 1) for span in spans)]


def _proposal(span: Span, last: int) -> Proposal:
    gestures = (Gesture(span.name.upper()),) if span.kind == "gesture" else ()
    amount = 0.5 if span.amount is None else span.amount
    first = min(span.first, last)
    return Proposal(
        span.kind, first, min(max(span.last, first), last), AUTHORED, span.name, gestures, amount, True
    )
