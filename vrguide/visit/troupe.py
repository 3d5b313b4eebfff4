"""The characters' bodies on their shared timeline. BML goes in; feedback, poses and voices come out."""

from collections.abc import Mapping

import numpy as np

from vrguide.bml.actions import BodyAction, Speech
from vrguide.bml.reading import Reading
from vrguide.bml.realizer import Realizer
from vrguide.bml.timing import Cue, Refusal, Timing
from vrguide.body.body import Body
from vrguide.body.skeleton import Skeleton
from vrguide.frame import ActorPose, Caption, Voice
from vrguide.nav.ground import Ground
from vrguide.site.site import EGO, Site
from vrguide.space import Point
from vrguide.utterance import Utterance
from vrguide.visit.ego import Ego
from vrguide.visit.repertoire import Repertoire, line_for

_EYES_TO_MOUTH = 0.07
_CAPTION_LINGERS = 0.9  # seconds; it bridges the pause between two sentences


class Troupe:
    """It is the bodies' surroundings, and the realizer's performers."""

    def __init__(
        self,
        site: Site,
        language: str,
        ground: Ground,
        skeletons: Mapping[str, Skeleton],
        ego: Ego,
        random: np.random.Generator,
    ) -> None:
        """`skeletons` are by model."""
        self.ground, self.realizer, self.repertoire = ground, Realizer(self), Repertoire()
        self._site, self._language, self._ego = site, language, ego
        self._targets = site.targets()
        self._captions: dict[str, tuple[Caption, float]] = {}  # each with the time at which it goes
        self.cues: dict[str, list[Cue]] = {name: [] for name in site.characters}
        self.bodies: dict[str, Body] = {}
        for (name, character), own in zip(
            site.characters.items(), random.spawn(len(site.characters)), strict=True
        ):
            feet = _footing(ground, character.placement.position)
            self.bodies[name] = Body(
                name, skeletons[character.model], feet, character.placement.yaw, self, own
            )

    def sight(self, target: str) -> Point | None:
        if target == EGO:
            return self._ego.head.position
        return self.bodies[target].eyes if target in self.bodies else self._targets.get(target)

    def place(self, target: str) -> Point | None:
        if target == EGO:
            return self._ego.feet
        return self.bodies[target].position if target in self.bodies else self._targets.get(target)

    def people(self) -> Mapping[str, Point]:
        return {EGO: self._ego.feet} | {name: body.position for name, body in self.bodies.items()}

    def actors(self) -> list[str]:
        return list(self.bodies)

    def utterance(self, actor: str, speech: Speech) -> Utterance | None:
        return self.repertoire.get(line_for(self._site, self._language, actor, speech.text))

    def plan(self, actor: str, action: BodyAction) -> Timing | Refusal:
        return self.bodies[actor].plan(action)

    def prepare(self, reading: Reading) -> None:
        """Asks for a block's speech, so that it is at hand when the block's turn comes."""
        for block in reading.blocks:
            if (actor := self.realizer.actor_for(block)) in self.bodies:
                for speech in block.speeches():
                    self.utterance(actor, speech)

    def send(self, reading: Reading) -> None:
        self.prepare(reading)
        self.realizer.send(reading)

    def tick(self, time: float) -> None:
        self.realizer.advance(time)
        for name, body in self.bodies.items():
            cues = self.cues[name] = self.realizer.cues(name)
            body.step(time, cues)
            for cue in cues:
                if cue.utterance and cue.utterance.line.text:
                    caption = Caption(self._site.title(name, self._language), cue.utterance.line.text)
                    self._captions[name] = caption, time + _CAPTION_LINGERS
                elif cue.predicted:
                    self.realizer.expect_end(cue, body.arrival(cue))
        self.realizer.advance(time)  # a walk may have ended just now

    def poses(self, time: float) -> tuple[ActorPose, ...]:
        characters = self._site.characters
        return tuple(
            ActorPose(name, characters[name].model, *body.pose(time)) for name, body in self.bodies.items()
        )

    def voices(self, time: float) -> tuple[Voice, ...]:
        return tuple(
            Voice(cue.id, cue.utterance, time - cue.times["start"], (x, y - _EYES_TO_MOUTH, z), body.facing)
            for name, body in self.bodies.items()
            for cue in self.cues[name]
            if cue.utterance
            for x, y, z in [body.eyes]
        )

    def captions(self, time: float) -> tuple[Caption, ...]:
        return tuple(caption for caption, until in self._captions.values() if time < until)


def _footing(ground: Ground, position: Point) -> Point:
    """On the surface just there, though nobody could walk to it; or else on the ground nearby."""
    floor = ground.height(position)
    return (ground.nearest(position) or position) if floor is None else (position[0], floor, position[2])
