"""Moves the visitor behind a fade: to a feature with the guide, or back to him."""

import math
from collections.abc import Callable

from vrguide.bml.actions import Place
from vrguide.nav.ground import Ground
from vrguide.site.site import GUIDE, Feature
from vrguide.space import Point, wrap_angle, yaw_towards
from vrguide.visit import spots
from vrguide.visit.ego import Ego
from vrguide.visit.stagehand import errand
from vrguide.visit.troupe import Troupe

_CLOSING, _DARK, _OPENING = 0.5, 0.3, 0.6  # seconds
_FRAMING = math.radians(18)  # by which she is turned from the guide towards his subject


class Usher:
    def __init__(self, ego: Ego, troupe: Troupe, ground: Ground) -> None:
        self._ego, self._troupe, self._ground = ego, troupe, ground
        self.seated = False
        self.fade = 0.0
        self._move: Callable[[], None] | None = None  # to be made once it is dark
        self._dark_for = 0.0

    @property
    def busy(self) -> bool:
        return self._move is not None or self.fade > 0

    def convey(self, feature: Feature) -> None:
        self._move = lambda: self._arrive_at(feature)

    def fetch(self) -> None:
        """To the guide, unless she is on her way somewhere with him."""
        self._move = self._move or self._join_the_guide

    def open_from_black(self) -> None:
        self.fade, self._dark_for = 1.0, _DARK

    def step(self, seconds: float) -> None:
        if move := self._move:
            self.fade = min(self.fade + seconds / _CLOSING, 1.0)
            if self.fade == 1:
                self._move, self._dark_for = None, _DARK
                move()
        elif self._dark_for > 0:
            self._dark_for -= seconds
        else:
            self.fade = max(self.fade - seconds / _OPENING, 0.0)

    def _arrive_at(self, feature: Feature) -> None:
        stand = spots.footing(self._ground, feature.guide_points[0])
        if (spot := self._ground.nearest(feature.activations[0].position)) is None:
            return
        others = [body.position for name, body in self._troupe.bodies.items() if name != GUIDE]
        spot = spots.clear_of(self._ground, spot, [stand, *others], self._ego.feet) or spot
        self._troupe.realizer.send(
            errand(GUIDE, "conveyed", "place", Place(GUIDE, stand, yaw_towards(stand, spot)))
        )
        to_him = yaw_towards(spot, stand)
        aside = wrap_angle(yaw_towards(spot, feature.locations[0]) - to_him) / 2
        self._ego.put(spot, to_him + min(max(aside, -_FRAMING), _FRAMING), seated=self.seated)

    def _join_the_guide(self) -> None:
        if guide := self._troupe.bodies.get(GUIDE):
            people: list[Point] = [body.position for body in self._troupe.bodies.values()]
            spot = spots.free_spot(self._ground, guide.position, guide.yaw, people)
            self._ego.put(spot, yaw_towards(spot, guide.position), seated=self.seated)
