"""What every part of the guide's conduct shares: what he perceives, what he is at, and his voice and legs."""

from enum import Enum, auto

import numpy as np

from vrguide.minds.interest import Interest
from vrguide.minds.lookout import Lookout
from vrguide.minds.mind import Percept
from vrguide.minds.nearness import apart
from vrguide.minds.outbox import Outbox, Sent, element
from vrguide.minds.speaker import Speaker
from vrguide.minds.steps import Steps, pause
from vrguide.nav.ground import Ground
from vrguide.site.site import EGO, GUIDE, Feature, Site
from vrguide.space import Point

# Metres between him and the visitor.
LAGGING = 7.0
CAUGHT_UP = 4.0
FOLLOWING_AT = 2.2
_MOST_SLACK = 4.0


class Doing(Enum):
    GREETING = auto()
    LEADING = auto()
    WAITING = auto()
    FOLLOWING = auto()
    PRESENTING = auto()
    PARTING = auto()


class Wits:
    def __init__(
        self, site: Site, language: str, ground: Ground, random: np.random.Generator, *, step_free: bool
    ) -> None:
        self.doing = Doing.GREETING
        self.feature: Feature | None = None  # that he leads to or presents
        self.ground, self.random, self._step_free = ground, random, step_free
        self.outbox, self.interest = Outbox(GUIDE), Interest(site.features)
        self.percept = Percept(0.0, site.characters[GUIDE].placement.position, site.visitor.position, ())
        self.speaker = Speaker(site, language, self.outbox, self._clock, random)
        self.lookout = Lookout()
        self._standing: tuple[Point, Point] | None = None  # where the two were
        self.seeming = 0.0  # how far off she seems to be
        self.apart = 0.0  # and the same, with the benefit of the doubt

    def perceive(self, percept: Percept) -> None:
        self.percept, accuracy = percept, percept.accuracy or 0.0
        if (percept.own, percept.ego) != self._standing:
            self._standing, self.seeming = (
                (percept.own, percept.ego),
                apart(self.ground, percept.own, percept.ego),
            )
        self.apart = self.seeming - min(accuracy / 2, _MOST_SLACK, max(self.seeming - FOLLOWING_AT, 0.0))
        self.outbox.read(percept.feedback)
        self.interest.watch(percept.time, percept.ego, accuracy)
        self.lookout.watch(percept, self.feature if self.doing is Doing.PRESENTING else None)

    def say(
        self, phrase: str, *, gesture: str | None = None, stop: bool = False, spot: str | None = None
    ) -> Steps:
        """With `stop` he first leaves off whatever he is doing. `spot` is for the phrase to point at."""
        if stop:
            self.outbox.send(replace=True)
        yield from self.speaker.say(phrase, self.feature.id if self.feature else "", gesture, spot)

    def walk(
        self, target: str, *, proximity: float | None = None, replace: bool = True, facing: str | None = EGO
    ) -> Sent:
        step_free = "true" if self._step_free else None
        manner = {"vgs_proximity": proximity, "vgs_facing": facing, "vgs_stepFree": step_free}
        return self.outbox.send(element("locomotion", id="walk", target=target, **manner), replace=replace)

    def turn_to(self, target: str) -> Sent:
        look = element("gazeShift", id="look", target=target, influence="WHOLE")
        return self.outbox.send(look, replace=True)

    def pause(self, seconds: float) -> Steps:
        return pause(self._clock, seconds)

    def _clock(self) -> float:
        return self.percept.time
