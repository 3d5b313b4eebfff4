"""Whether scenery stands between two people or things."""

import math

from vrguide.nav.ground import Ground
from vrguide.space import Point

_MOVED = 0.3  # metres that either end goes before the ray is cast again
_OWN_BULK = 0.3  # metres round a thing in which nothing counts, so that a table does not hide what is on it
_MOST_KEPT = 8192


class Sightlines:
    """A line serves both of its ends."""

    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        self._known: dict[tuple[str, str], tuple[Point, Point, bool]] = {}

    def between(self, first: str, here: Point, second: str, there: Point) -> bool:
        """True if it is clear. The names are those of its ends."""
        if second < first:
            first, here, second, there = second, there, first, here
        known = self._known.get((first, second))
        if known and math.dist(known[0], here) < _MOVED and math.dist(known[1], there) < _MOVED:
            return known[2]
        if len(self._known) >= _MOST_KEPT:
            self._known.clear()
        clear = self.clear(here, there)
        self._known[first, second] = here, there, clear
        return clear

    def clear(self, here: Point, there: Point) -> bool:
        length = math.dist(here, there)
        if length <= 2 * _OWN_BULK:
            return True
        x, y, z = ((far - near) * _OWN_BULK / length for near, far in zip(here, there, strict=True))
        start, end = (here[0] + x, here[1] + y, here[2] + z), (there[0] - x, there[1] - y, there[2] - z)
        return self._ground.ray(start, end) is None
