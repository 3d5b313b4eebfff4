"""How much of the sky a place sees, so that someone in a passage or a hall is lit like it."""

import math
from collections.abc import Callable, Sequence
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
_EYE_STEP = 0.1  # metres that she moves before her light is measured again; adapting hides the steps
_STEP, _STEP_A_METRE = 0.03, 0.01  # metres that an actor does, and more for each metre from her
_NOWHERE = [math.inf] * 3
_UNREAD = _NOWHERE, [0.0] * 4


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
        self._readings: dict[str, tuple[list[float], list[float]]] = {}  # where, and the light

    def read(self, names: Sequence[str], points: Floats, distances: Floats, solidity: float = 1.0) -> Floats:
        """As `Skylight.at`, for actors so far from the eye. Under a `solidity` of 1, scenery fades."""
        places, known = points.tolist(), self._readings
        readings = [known.get(name, _UNREAD) for name in names]
        stale = [
            row
            for row, distance in enumerate(distances.tolist())
            if math.dist(readings[row][0], places[row]) > _STEP + _STEP_A_METRE * distance
        ]
        for row, light in zip(stale, self._skylight.at(points[stale]).tolist() if stale else (), strict=True):
            readings[row] = places[row], light
        self._readings = dict(zip(names, readings, strict=True))
        found = np.array([light for _, light in readings]).reshape(-1, 4)
        return found if solidity == 1 else found * solidity + (0, 0, 0, 1 - solidity)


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
