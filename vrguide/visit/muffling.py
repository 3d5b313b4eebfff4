"""How much lies between a sound and the ear, judged by the width of the way round it."""

import math

from vrguide.nav.ground import Ground
from vrguide.site.sounds import KINDS, Acoustic, Soundings
from vrguide.space import ORIGIN, Point

# Metres to one side or above, and the muffling if that way is clear: a post or a rail, a corner, a hut.
_DETOURS = ((0.7, 0.1), (2.0, 0.45), (5.0, 0.7))
_OWN_BULK = 0.4  # metres round a source in which nothing counts, so that an anvil does not hide its ring
_MOVED = 0.25  # metres that either end goes before the rays are cast again
_OVERDUE = 1.0
_MOST_EACH_FRAME = 3  # that are cast again, and as many that are overdue; a new sound never waits
_INDOORS = 0.2  # the echo from which a room carries sound round all that stands in it
_DULLEST_DB = -18.0  # an outdoors that is turned down so far is wholly muffled
_AT_THE_DOOR = 8.0  # metres within which rays alone judge a sound from outside


def dullness(outside_db: float) -> float:
    """The muffling of the outdoors."""
    return min(max(outside_db / _DULLEST_DB, 0.0), 1.0)


def muffling(ground: Ground, ear: Point, source: Point) -> float:
    """0 in plain view, and 1 if there is no near way round."""
    if _reaches(ground, ear, source):
        return 0.0
    bearing = math.atan2(source[0] - ear[0], source[2] - ear[2])
    east, south = math.cos(bearing), -math.sin(bearing)
    for width, amount in _DETOURS:
        for way in (
            (0.0, width, 0.0),
            (east * width, 0.0, south * width),
            (-east * width, 0.0, -south * width),
        ):
            near, far = ((x + way[0], y + way[1], z + way[2]) for x, y, z in (ear, source))
            if not (ground.ray(ear, near) or ground.ray(near, far)) and _reaches(ground, far, source):
                return amount
    return 1.0


def _reaches(ground: Ground, start: Point, source: Point) -> bool:
    hit = ground.ray(start, source)
    return hit is None or math.dist(hit, source) < _OWN_BULK


class Muffler:
    """Remembers the answers of the last frame, and no more."""

    def __init__(self, ground: Ground, soundings: Soundings) -> None:
        self._ground, self._soundings = ground, soundings
        self._ear, self._room, self._through_walls = ORIGIN, KINDS["open"], False
        self._known: dict[str, tuple[Point, Point, float]] = {}  # ear, source and muffling
        self._before = self._known
        self._rays_left = 0

    def listen(self, ear: Point, room: Acoustic, *, through_walls: bool) -> None:
        """Begins a frame."""
        self._ear, self._room, self._through_walls = ear, room, through_walls
        self._before, self._known, self._rays_left = self._known, {}, _MOST_EACH_FRAME

    def amount(self, name: str, source: Point) -> float:
        if self._through_walls:
            return 0.0
        known = self._before.get(name)
        if known is None or self._is_due(*known[:2], source):
            known = self._ear, source, self._judged(self._ear, self._room, source)
        self._known[name] = known
        return known[2]

    def _is_due(self, ear_then: Point, source_then: Point, source: Point) -> bool:
        """One that has long waited for its turn goes out of turn."""
        moved = max(math.dist(self._ear, ear_then), math.dist(source, source_then))
        if (
            moved <= _MOVED
            or (self._rays_left <= 0 and moved < _OVERDUE)
            or self._rays_left <= -_MOST_EACH_FRAME
        ):
            return False
        self._rays_left -= 1
        return True

    def _judged(self, ear: Point, room: Acoustic, source: Point) -> float:
        """Rooms mend what rays get wrong: a model's roof may not be solid, and its hearth may be."""
        amount = muffling(self._ground, ear, source)
        if room.level < _INDOORS:
            return amount
        if self._soundings.room_at(source) == room:
            return min(amount, _DETOURS[0][1])
        return max(amount, dullness(room.outside_db)) if math.dist(ear, source) > _AT_THE_DOOR else amount
