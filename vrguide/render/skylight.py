"""How much of the sky a place sees, so that someone in a passage or a hall is lit like it."""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

from vrguide.compiled import compiled
from vrguide.space import Floats, Ints, Point

Ranges: TypeAlias = Callable[[Point, Floats], Floats]  # as `Skylight.ranges`

_RAYS = 96
_LOWEST_RAY = 0.02  # the sine of its elevation
_OPEN_SHARE = 0.7  # a yard sees this much of the sky, and its sunlit walls make up for the rest
_BOUNCED = 0.36  # of the open sky's light, left in a closed room: generous, so that a face can be read
_DIRECTEDNESS = 1.3  # light from a door favours the side that faces it
_ADAPTATION = 0.5  # the eye makes up for this power of the light that a room lacks
_ADAPTATION_TIME = 0.7  # seconds
_JUMP = 2.0  # metres in one frame: a teleport or a cut, after which the eye is adapted at once
_EYE_STEP = 0.1  # metres that she moves before her light is measured again; adapting hides the steps
_STEP, _STEP_A_METRE = 0.04, 0.012  # metres that an actor does, and more for each metre from her
_NOWHERE = [math.inf] * 3


def _sky_directions() -> Floats:
    """A Fibonacci spiral, even over the upper hemisphere."""
    steps = np.arange(_RAYS)
    heights = _LOWEST_RAY + (1 - _LOWEST_RAY) * (steps + 0.5) / _RAYS
    turns, spread = steps * math.pi * (3 - math.sqrt(5)), np.sqrt(1 - heights**2)
    return np.stack([spread * np.cos(turns), heights, spread * np.sin(turns)], axis=1).astype(np.float32)


class Skylight:
    def __init__(self, points: Floats, triangles: Ints) -> None:
        """Of all that shuts out light."""
        self._directions = _sky_directions()
        sideways = self._directions * (_DIRECTEDNESS, 0, _DIRECTEDNESS)
        self._shares = (
            np.hstack([sideways, np.full((_RAYS, 1), 1 / _OPEN_SHARE)]) / _RAYS
        )  # of each clear ray
        self._scene = EmbreeScene()
        if len(triangles):
            TriangleMesh(self._scene, np.ascontiguousarray(points), triangles.astype(np.int32))
        self.at(np.zeros((1, 3)))  # the first ray builds the tree

    def at(self, points: Floats) -> Floats:
        """(N, 4) for (N, 3) points. A normal n there gets `row[:3] @ n + row[3]` of the open sky's light."""
        origins = points.astype(np.float32).repeat(_RAYS, axis=0)
        directions = self._directions[None].repeat(len(points), axis=0).reshape(-1, 3)
        clear = (self._scene.run(origins, directions, query="OCCLUDED") == -1).reshape(-1, _RAYS)
        light: Floats = clear @ self._shares
        openness = np.minimum(light[:, 3:], 1)
        light *= 1 - openness
        light[:, 3:] = _BOUNCED + (1 - _BOUNCED) * openness**0.75
        return light

    def ranges(self, origin: Point, directions: Floats) -> Floats:
        """How many lengths of each of (N, 3) directions lie between `origin` and what shuts out light."""
        origins = np.full(directions.shape, origin, np.float32)
        found: Floats = self._scene.run(origins, directions.astype(np.float32), query="DISTANCE")
        return found


class LightMeter:
    """The sky's light on each actor. It is measured again only when he has moved, so most cost no rays."""

    def __init__(self, skylight: Skylight) -> None:
        self._skylight = skylight
        self._names: Sequence[str] = []
        self._places, self._light = np.zeros((0, 3)), np.zeros((0, 4))  # of each one's last reading

    def read(
        self, names: Sequence[str], points: Floats, distances: Floats, wanted: Ints, solidity: float = 1.0
    ) -> Floats:
        """As `Skylight.at`, for the `wanted` of all actors. Under a `solidity` of 1, the scenery fades."""
        if names != self._names:
            self._enrol(names)
        if len(stale := strayed(self._places, points, distances, wanted)):
            self._light[stale] = self._skylight.at(points.take(stale, axis=0))
        found = self._light.take(wanted, axis=0)
        return found if solidity == 1 else found * solidity + (0, 0, 0, 1 - solidity)

    def _enrol(self, names: Sequence[str]) -> None:
        known = {name: row for row, name in enumerate(self._names)}
        self._names, rows = names, [known.get(name, -1) for name in names]
        self._places = np.vstack([self._places, _NOWHERE])[rows]
        self._light = np.vstack([self._light, np.zeros(4)])[rows]


@compiled
def strayed(places: Floats, points: Floats, distances: Floats, wanted: Ints) -> Ints:
    """Nobody until one has gone a whole step; then all who have gone half. It moves their `places`."""
    rows, count, due = np.empty(len(wanted), np.int64), 0, False
    for row in wanted:
        squared = 0.0
        for axis in range(3):
            squared += (points[row, axis] - places[row, axis]) ** 2
        steps = math.sqrt(squared) / (_STEP + _STEP_A_METRE * distances[row])
        rows[count] = row
        count += steps > 0.5
        due |= steps > 1
    for row in rows[: count * due]:
        for axis in range(3):
            places[row, axis] = points[row, axis]
    return rows[: count * due]


class Adaptation:
    """The visitor's eyes open up indoors, so that a room can be seen and the day outside it glares."""

    def __init__(self, skylight: Skylight) -> None:
        self._skylight = skylight
        self._place = self._measured_at = _NOWHERE
        self._time = 0.0
        self._exposure = self._wanted = 1.0

    def exposure(self, eye: Floats, time: float) -> float:
        place = eye.tolist()
        if math.dist(place, self._measured_at) > _EYE_STEP:
            self._measured_at, self._wanted = (
                place,
                math.pow(self._skylight.at(eye[None])[0, 3], -_ADAPTATION),
            )
        jumped = math.dist(place, self._place) > _JUMP
        kept = 0.0 if jumped else math.exp(-abs(time - self._time) / _ADAPTATION_TIME)
        self._place, self._time = place, time
        self._exposure = self._wanted + (self._exposure - self._wanted) * kept
        return self._exposure
