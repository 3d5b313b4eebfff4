"""Pointing at a thing in the site, to be told of it."""

import math
from dataclasses import dataclass

from vrguide.foyer.menus.situation import Situation
from vrguide.space import Point, Pose
from vrguide.wishes import TellOf

_BETWEEN_LOOKS = 0.1  # seconds; a ray through the site costs too much for every frame
_NAMED_FROM, _NAMED_UNTIL = 0.35, 5.0  # seconds on one thing: not in passing, and not all through its story


@dataclass(slots=True)
class Sighting:
    """What one ray rests on."""

    feature: str = ""
    _distance: float = 0.0
    _seconds: float = 0.0
    _stale: float = math.inf

    @property
    def named(self) -> bool:
        return bool(self.feature) and _NAMED_FROM <= self._seconds < _NAMED_UNTIL

    def follow(self, stage_from_ray: Pose, now: Situation, seconds: float, *, afresh: bool = False) -> None:
        self._seconds, self._stale = self._seconds + seconds, self._stale + seconds
        if now.pointed_at and (afresh or self._stale >= _BETWEEN_LOOKS):
            ray = now.site_from_stage @ stage_from_ray
            feature, place = now.pointed_at(ray.position, ray.looking) or ("", ray.position)
            if feature != self.feature:
                self._seconds = 0.0
            self.feature, self._distance, self._stale = feature, math.dist(ray.position, place), 0.0

    def place(self, stage_from_ray: Pose) -> Point:
        return stage_from_ray.apply((0.0, 0.0, -self._distance))

    def ask(self, stage_from_ray: Pose, now: Situation) -> TellOf:
        self._seconds = _NAMED_UNTIL
        ray = now.site_from_stage @ stage_from_ray
        return TellOf(ray.position, ray.looking)
