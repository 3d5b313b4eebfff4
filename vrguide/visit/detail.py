"""How closely each character is simulated. It goes by where people stand, never by what is drawn."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from vrguide.body.body import LONGEST_STINT, Body
from vrguide.space import Point

TICKS_PER_THOUGHT, MOST_SENSED = 6, 12  # at full detail


class Level(NamedTuple):
    within: float  # metres from the visitor
    among: float  # so many who are nearest to her; those behind them are mostly hidden
    stint: int  # ticks between the moments at which his body attends to gaze, face and gestures
    calm_stint: int  # the same, while what he looks at hardly moves
    ticks_per_thought: int
    senses: int  # the nearest people, besides the visitor, of whom he is aware


FULL = Level(4.0, math.inf, 1, 3, TICKS_PER_THOUGHT, MOST_SENSED)
_LEVELS = (
    FULL,
    FULL._replace(within=9.0, among=6, stint=2, calm_stint=4),
    Level(15.0, 14, 3, 6, 12, 6),
    Level(22.0, 24, LONGEST_STINT, 12, 18, 4),
    Level(30.0, 48, LONGEST_STINT, 18, 30, 4),
    Level(math.inf, math.inf, LONGEST_STINT, 18, 60, 4),
)


class Detail:
    def __init__(self, bodies: Mapping[str, Body]) -> None:
        self._bodies = bodies
        self._levels: dict[str, Level] = {}

    def of(self, name: str) -> Level:
        return self._levels.get(name, FULL)

    def review(self, visitor: Point, leading: Collection[str]) -> None:
        """The `leading` characters have full detail wherever they are."""
        away = sorted([(math.dist(body.position, visitor), name) for name, body in self._bodies.items()])
        self._levels, grade = {}, 0
        for rank, (distance, name) in enumerate(away):
            while distance > _LEVELS[grade].within or rank >= _LEVELS[grade].among:
                grade += 1
            level = self._levels[name] = FULL if name in leading else _LEVELS[grade]
            body = self._bodies[name]
            body.stint, body.calm_stint = level.stint, level.calm_stint
