"""How much of the sky a place sees, so that someone in a passage or a hall is lit like it."""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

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
        self._scene = EmbreeScene()
        if len(triangles):
            TriangleMesh(self._scene, np.ascontiguousarray(points), triangles.astype(np.int32))
        self.at(np.zeros((1, 3)))  # the first ray builds the tree

    def at(self, points: Floats, solidity: float = 1.0) -> Floats:
        """(N, 4) for (N, 3) points. A normal n there gets `row[:3] @ n + row[3]` of the open sky's light.

        With a `solidity` under 1, the scenery is fading away.
        """
        origins = np.repeat(points.astype(np.float32), _RAYS, axis=0)
        hits = self._scene.run(origins, np.tile(self._directions, (len(points), 1)), query="OCCLUDED")
        clear = (hits == -1).reshape(-1, _RAYS)
        openness = np.minimum(clear.mean(axis=1, keepdims=True) / _OPEN_SHARE, 1)
        sideways = clear @ self._directions * (1, 0, 1) * (_DIRECTEDNESS / _RAYS)
        light = np.hstack([sideways * (1 - openness), _BOUNCED + (1 - _BOUNCED) * openness**0.75])
        faded: Floats = light * solidity + (0, 0, 0, 1 - solidity)
        return faded

    def ranges(self, origin: Point, directions: Floats) -> Floats:
        """How many lengths of each of (N, 3) directions lie between `origin` and what shuts out light."""
        origins = np.full(directions.shape, origin, np.float32)
        found: Floats = self._scene.run(origins, directions.astype(np.float32), query="DISTANCE")
        return found


class Adaptation:
    """The visitor's eyes open up indoors, so that a room can be seen and the day outside it glares."""

    def __init__(self, skylight: Skylight) -> None:
        self._skylight = skylight
        self._place = np.full(3, np.inf)
        self._time = 0.0
        self._exposure = 1.0

    def exposure(self, place: Floats, time: float) -> float:
        wanted = math.pow(self._skylight.at(place[None])[0, 3], -_ADAPTATION)
        jumped = np.linalg.norm(place - self._place) > _JUMP
        kept = 0.0 if jumped else math.exp(-abs(time - self._time) / _ADAPTATION_TIME)
        self._place, self._time, self._exposure = place, time, wanted + (self._exposure - wanted) * kept
        return self._exposure
