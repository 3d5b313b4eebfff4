"""The characters' bodies on their shared timeline. BML goes in; feedback, poses and voices come out."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import islice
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
from vrguide.space import Point
from vrguide.utterance import Utterance
from vrguide.visit.captioning import Captioning
from vrguide.visit.company import Company
from vrguide.visit.dressing import Dressing
from vrguide.visit.poser import Poser
from vrguide.visit.repertoire import Repertoire, line_for
from vrguide.visit.targets import as_known

_EYES_TO_MOUTH = 0.07
_SHORT_OF_A_PROP = 0.5  # metres at which a walk to one ends
_MOST_VOICES, _MOST_CAPTIONS = 16, 4  # the nearest; no more are played or shown
_RANKS_HOLD = 0.5  # seconds for which it stands who is nearest


class Troupe:
    """It is the realizer's performers."""

    def __init__(self, site: Site, language: str, company: Company, indispensable: str | None) -> None:
        """The `indispensable` character cannot be destroyed."""
        self.company, self.bodies = company, company.bodies
        self.realizer, self.repertoire = Realizer(self), Repertoire()
        self.dressing = Dressing(site.life)
        self._poser = Poser(company, self.dressing, indispensable)
        self.cues: dict[str, list[Cue]] = {name: [] for name in self.bodies}
        self._site, self._language, self._indispensable = site, language, indispensable
        self._captioning = Captioning(site, language)
        self._ranked: list[str] = []
        self._ranked_at = -math.inf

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
        company, realizer = self.company, self.realizer
        company.time = time
        realizer.advance(time)
        for name, body in list(self.bodies.items()):
            if self.bodies.get(name) is not body:  # the end of another's walk was his cue to go
                continue
            cues = self.cues[name] = realizer.cues(name)
            body.step(time, cues)
            company.feet[name] = body.position
            while body.hands.mishaps:
                realizer.fail(name, *body.hands.mishaps.pop(0))
            company.speaking.discard(name)
            for cue in cues:
                if cue.utterance and name in self.bodies:
                    company.speaking.add(name)
                    self._captioning.hear(name, cue.utterance, cue.times["start"], time)
                elif cue.predicted:
                    realizer.expect_end(name, cue, body.arrival(cue))
        self._captioning.give_way_to(company.speaking)
        realizer.advance(time)  # a walk may have ended just now

    def poses(self, time: float, eye: Point | None = None) -> tuple[ActorPose, ...]:
        """Those who are far from the `eye`, if one is given, have less detail."""
        return self._poser.poses(time, eye)

    def voices(self, time: float, ear: Point) -> tuple[Voice, ...]:
        speakers = self._nearest(self.company.speaking, time, ear, _MOST_VOICES)
        return tuple(
            Voice(
                cue.id, cue.utterance, time - cue.times["start"], self._mouth(name), self.bodies[name].facing
            )
            for name in filter(speakers.__contains__, self.bodies)
            for cue in self.cues[name]
            if cue.utterance
        )

    def captions(self, time: float, ear: Point | None = None) -> tuple[Caption, ...]:
        speakers = self._captioning.speakers(time)
        shown = self._nearest(speakers, time, ear or self.company.ego.feet, _MOST_CAPTIONS)
        return tuple(
            self._captioning.caption(name, self._mouth(name)) for name in filter(shown.__contains__, speakers)
        )

    def _nearest(self, names: Collection[str], time: float, ear: Point, most: int) -> Collection[str]:
        """The guide is always among them."""
        if len(names) <= most:
            return names
        if time >= self._ranked_at + _RANKS_HOLD:
            feet, guide = self.company.feet, self._indispensable
            self._ranked = sorted(self.bodies, key=lambda name: name != guide and math.dist(feet[name], ear))
            self._ranked_at = time
        return set(islice(filter(set(names).__contains__, self._ranked), most))

    def _mouth(self, name: str) -> Point:
        x, y, z = self.bodies[name].eyes
        return x, y - _EYES_TO_MOUTH, z

    def _destroy(self, name: str) -> Refusal | None:
        if name not in self.bodies:
            return self.company.absent(name)
        if name == self._indispensable:
            return Refusal(
                Failure.CANNOT_CREATE_BEHAVIOR, f'"{name}" leads the tour. Name another character.'
            )
        self.company.remove(name)
        self.cues.pop(name, None)
        self._captioning.forget(name)
        return None

    def _answer(self, actor: str, query: Query) -> Mapping[str, float] | None:
        if query.subject == "position":
            return dict(zip("xyz", self.bodies[actor].position, strict=True))
        return {} if any(isinstance(cue.action, Locomotion) for cue in self.realizer.cues(actor)) else None


def _targets_of(action: object) -> dict[str, str]:
    """Those that an action names, by field."""
    return {
        field: target
        for field in ("target", "location", "facing")
        if (target := getattr(action, field, None))
    }
