"""The characters' bodies on their shared timeline. BML goes in; feedback, poses and voices come out."""

import bisect
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from vrguide.bml.actions import (
    BodyAction,
    ChooseCamera,
    Create,
    Destroy,
    Handling,
    Locomotion,
    Place,
    PlaySound,
    Query,
    Speech,
    StageAction,
    SwapTexture,
)
from vrguide.bml.realizer import Realizer
from vrguide.bml.timing import Cue, Failure, Refusal, Timing
from vrguide.frame import ActorPose, Caption, Voice
from vrguide.site.site import Site
from vrguide.site.story import MOST_WORDS, sentence_edges
from vrguide.space import Point
from vrguide.utterance import Utterance
from vrguide.visit.company import Company
from vrguide.visit.dressing import Dressing
from vrguide.visit.prop_poses import prop_poses
from vrguide.visit.repertoire import Repertoire, line_for
from vrguide.visit.targets import as_known

_EYES_TO_MOUTH = 0.07
_SHORT_OF_A_PROP = 0.5  # metres at which a walk to one ends
_CAPTION_LINGERS = 0.9  # seconds; it bridges the pause between two sentences


class Troupe:
    """It is the realizer's performers."""

    def __init__(self, site: Site, language: str, company: Company, indispensable: str | None) -> None:
        """The `indispensable` character cannot be destroyed."""
        self.company, self.bodies = company, company.bodies
        self.realizer, self.repertoire = Realizer(self), Repertoire()
        self.dressing = Dressing(site.life)
        self.cues: dict[str, list[Cue]] = {name: [] for name in self.bodies}
        self._site, self._language, self._indispensable = site, language, indispensable
        self._captions: dict[str, tuple[Caption, float]] = {}  # each with the time at which it goes

    def actors(self) -> list[str]:
        return list(self.bodies)

    def utterance(self, actor: str, speech: Speech) -> Utterance | None:
        return self.repertoire.get(line_for(self._site, self._language, actor, speech))

    def plan(self, actor: str, action: BodyAction) -> Timing | Refusal:
        if actor not in self.bodies:
            return self.company.absent(actor)
        named: dict[str, Any] = {}
        for field, target in _targets_of(action).items():
            named[field] = self.company.usual_name(target)
            if isinstance(refusal := named[field], Refusal):
                return refusal
        props = self.company.props.all
        if isinstance(action, Handling) and action.prop:
            named["prop"] = as_known(action.prop, props) or action.prop
        elif isinstance(action, Locomotion) and action.proximity is None and named.get("target") in props:
            named["proximity"] = _SHORT_OF_A_PROP
        return self.bodies[actor].plan(replace(action, **named) if named else action)

    def direct(self, actor: str, action: StageAction) -> Refusal | Mapping[str, float] | None:
        match action:
            case Create():
                return self.company.create(action)
            case Destroy():
                return self._destroy(action.name or actor)
            case Place():
                return self.company.put(action)
            case PlaySound():
                return self.company.sound(self.realizer.now, actor, action)
            case SwapTexture():
                return self.dressing.swap(actor, action)
            case ChooseCamera():
                return self.dressing.cut(action)
            case Query():
                return self._answer(actor, action) if actor in self.bodies else self.company.absent(actor)

    def tick(self, time: float) -> None:
        self.company.time = time
        self.realizer.advance(time)
        for name, body in list(self.bodies.items()):
            if self.bodies.get(name) is not body:  # the end of another's walk was his cue to go
                continue
            cues = self.cues[name] = self.realizer.cues(name)
            body.step(time, cues)
            while body.hands.mishaps:
                self.realizer.fail(*body.hands.mishaps.pop(0))
            if not any(cue.utterance for cue in cues):
                self.company.speaking.discard(name)
            for cue in cues:
                if cue.utterance:
                    self._hear(name, cue.utterance, time, cue.times["start"])
                elif cue.predicted:
                    self.realizer.expect_end(cue, body.arrival(cue))
        self.realizer.advance(time)  # a walk may have ended just now

    def poses(self, time: float) -> tuple[ActorPose, ...]:
        parts = self.company.parts
        people = [ActorPose(name, parts[name].model, *body.pose(time)) for name, body in self.bodies.items()]
        return tuple(map(self.dressing.dressed, (*people, *prop_poses(self.company.props, time))))

    def voices(self, time: float) -> tuple[Voice, ...]:
        return tuple(
            Voice(cue.id, cue.utterance, time - cue.times["start"], self._mouth(name), body.facing)
            for name, body in self.bodies.items()
            for cue in self.cues.get(name, ())
            if cue.utterance
        )

    def captions(self, time: float) -> tuple[Caption, ...]:
        return tuple(
            replace(caption, position=self._mouth(name))
            for name, (caption, until) in self._captions.items()
            if time < until
        )

    def _mouth(self, name: str) -> Point:
        x, y, z = self.bodies[name].eyes
        return x, y - _EYES_TO_MOUTH, z

    def _hear(self, name: str, utterance: Utterance, time: float, start: float) -> None:
        self.company.speaking.add(name)
        if text := _captioned(utterance, time - start):
            claims = self._site.evidence.of_caption(text, self._language)
            caption = Caption(self._site.title(name, self._language), text, claims=claims)
            # An answer takes the place of the caption that it follows.
            self._captions = {n: kept for n, kept in self._captions.items() if n in self.company.speaking}
            self._captions[name] = caption, time + _CAPTION_LINGERS

    def _destroy(self, name: str) -> Refusal | None:
        if name not in self.bodies:
            return self.company.absent(name)
        if name == self._indispensable:
            return Refusal(
                Failure.CANNOT_CREATE_BEHAVIOR, f'"{name}" leads the tour. Name another character.'
            )
        self.company.remove(name)
        self.cues.pop(name, None)
        self._captions.pop(name, None)
        return None

    def _answer(self, actor: str, query: Query) -> Mapping[str, float] | None:
        if query.subject == "position":
            return dict(zip("xyz", self.bodies[actor].position, strict=True))
        return {} if any(isinstance(cue.action, Locomotion) for cue in self.realizer.cues(actor)) else None


def _captioned(utterance: Utterance, elapsed: float) -> str:
    """The whole line; or, of one that is too long to show, the sentence that is being spoken."""
    if len(utterance.words) <= MOST_WORDS:
        return utterance.line.text
    firsts, texts = _sentences_of(utterance.line.text)
    begun = bisect.bisect(firsts, elapsed, key=lambda word: utterance.words[word].start)
    return texts[max(begun - 1, 0)]


@lru_cache(maxsize=16)
def _sentences_of(text: str) -> tuple[list[int], list[str]]:
    """The number of each one's first word, and its text."""
    words = text.split()
    edges = list(sentence_edges(words))
    return [first for first, _ in edges], [" ".join(words[first:end]) for first, end in edges]


def _targets_of(action: object) -> dict[str, str]:
    """Those that an action names, by field."""
    return {
        field: target
        for field in ("target", "location", "facing")
        if (target := getattr(action, field, None))
    }
