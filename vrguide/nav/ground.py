"""What walkers ask of the ground. Positions are of the feet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from vrguide.space import Floats, Point, flat_distance


@dataclass(frozen=True, slots=True, eq=False)
class Route:
    """Straight legs over walkable ground, with room to round each corner by about 0.3 m."""

    points: Floats  # (N, 3) from the start, N >= 1; heights between points come from `Ground.height`
    complete: bool  # False if it only leads as near to the goal as one can get

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.points, axis=0), axis=1).sum())


class Ground(Protocol):
    def height(self, near: Point) -> float | None:
        """The exact surface under a foot, within 0.6 m above or below `near`; None if there is none."""

    def slide(self, start: Point, east: float, south: float) -> Point:
        """Where a walker ends up who tries to move so far: stopped by, and sliding along, walls and edges."""

    def nearest(self, point: Point, within: float = 3.0) -> Point | None:
        """The closest place to stand."""

    def route(self, start: Point, goal: Point, *, step_free: bool = False) -> Route:
        """Quick enough for a frame."""

    def distances(self, start: Point, goals: Sequence[Point], *, step_free: bool = False) -> Floats:
        """About how far it is to walk to each goal; infinite where there is no way. Too slow for a frame."""

    def distance(self, start: Point, goal: Point, limit: float) -> float:
        """About how far it is to walk, or `limit` if that is less. A small limit makes it quick."""

    def ray(self, start: Point, end: Point) -> Point | None:
        """Where the straight line first meets something solid."""


class FlatGround:
    """An endless, empty floor at y = 0."""

    def height(self, near: Point) -> float | None:
        return 0.0

    def slide(self, start: Point, east: float, south: float) -> Point:
        return start[0] + east, 0.0, start[2] + south

    def nearest(self, point: Point, within: float = 3.0) -> Point | None:
        return (point[0], 0.0, point[2]) if abs(point[1]) <= within else None

    def route(self, start: Point, goal: Point, *, step_free: bool = False) -> Route:
        return Route(np.array([start, (goal[0], 0.0, goal[2])]), complete=True)

    def distances(self, start: Point, goals: Sequence[Point], *, step_free: bool = False) -> Floats:
        return np.array([flat_distance(start, goal) for goal in goals])

    def distance(self, start: Point, goal: Point, limit: float) -> float:
        return min(flat_distance(start, goal), limit)

    def ray(self, start: Point, end: Point) -> Point | None:
        if start[1] <= 0 or end[1] > 0:
            return None
        share = start[1] / (start[1] - end[1])
        return start[0] + (end[0] - start[0]) * share, 0.0, start[2] + (end[2] - start[2]) * share
