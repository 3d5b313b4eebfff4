"""The characters' bodies on their shared timeline. BML goes in; feedback and poses come out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from vrguide.bml.actions import (
    BodyAction,
    ChooseCamera,
    Create,
    Destroy,
    Gesture,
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
from vrguide.frame import ActorPose
from vrguide.site.site import Site
from vrguide.space import Point
from vrguide.utterance import Line, Utterance
from vrguide.visit.captioning import Captioning
from vrguide.visit.company import Company
from vrguide.visit.dressing import Dressing
from vrguide.visit.poser import Poser
from vrguide.visit.repertoire import Repertoire, line_for
from vrguide.visit.targets import as_known
from vrguide.visit.voicing import Voicing

_SHORT_OF_A_PROP = 0.5  # metres at which a walk to one ends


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
        self.voicing = Voicing(company, Captioning(site, language), indispensable)
        self._last_line: tuple[object, Line] = None, Line("", language)
        self._walks: dict[str, list[Cue]] = {}  # those of the `cues` whose ends the body tells

    def actors(self) -> list[str]:
        return list(self.bodies)

    def utterance(self, actor: str, speech: Speech) -> Utterance | None:
        if (actor, speech) != self._last_line[0]:  # the realizer asks three times for each
            self._last_line = (actor, speech), line_for(self._site, self._language, actor, speech)
        return self.repertoire.get(self._last_line[1])

    def plan(self, actor: str, action: BodyAction) -> Timing | Refusal:
        if actor not in self.bodies:
            return self.company.absent(actor)
        named: dict[str, Any] = {}
        for field, target in _targets_of(action).items():
            if isinstance(usual := self.company.usual_name(target), Refusal):
                return usual
            if usual != target:
                named[field] = usual
        props = self.company.props.all
        if isinstance(action, Handling) and action.prop:
            named["prop"] = as_known(action.prop, props) or action.prop
        elif isinstance(action, Locomotion) and named.get("target", action.target) in props:
            named["proximity"] = _SHORT_OF_A_PROP if action.proximity is None else action.proximity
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
            if (cues := realizer.cues(name)) is not self.cues.get(name):
                self._take_up(name, cues)
            elif time < body.needs_step_at:
                continue
            body.step(time, cues)
            company.feet[name] = body.position
            while body.hands.mishaps:
                realizer.fail(name, *body.hands.mishaps.pop(0))
            for cue in self._walks.get(name, ()):
                realizer.expect_end(name, cue, body.arrival(cue))
        realizer.advance(time)  # a walk may have ended just now

    def _take_up(self, name: str, cues: list[Cue]) -> None:
        self.cues[name], self._walks[name] = cues, [cue for cue in cues if cue.predicted]
        self.voicing.follow(name, cues)
        self.company.gesturing.discard(name)
        if any(isinstance(cue.action, Gesture) for cue in cues):
            self.company.gesturing.add(name)

    def poses(self, time: float, eye: Point | None = None) -> tuple[ActorPose, ...]:
        """Those who are far from the `eye`, if one is given, have less detail."""
        return self._poser.poses(time, eye)

    def _destroy(self, name: str) -> Refusal | None:
        if name not in self.bodies:
            return self.company.absent(name)
        if name == self._indispensable:
            return Refusal(
                Failure.CANNOT_CREATE_BEHAVIOR, f'"{name}" leads the tour. Name another character.'
            )
        self.company.remove(name)
        self.cues.pop(name, None)
        self._walks.pop(name, None)
        self.voicing.forget(name)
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
