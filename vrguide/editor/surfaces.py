"""What the mouse meets: the scenery that is drawn and opaque, and the objects that stand in it."""

from collections.abc import Sequence

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

from vrguide.space import Bools, Floats, Point, as_point, unit

_FAR = 1e5
_IN_FRONT = 0.5  # metres: a point this little behind a surface counts as on it
_LEVEL = 0.7  # the least upward part of a floor's normal
_DOWN = (0.0, -1.0, 0.0)


class Triangles:
    def __init__(self, corners: Floats, owners: Sequence[tuple[str, int]] = ()) -> None:
        """`corners` is (T, 3, 3). `owners` are names, each with how many of the triangles are its."""
        self._scene, self.corners = EmbreeScene(), np.ascontiguousarray(corners, np.float32)
        self._names, self._ends = [name for name, _ in owners], np.cumsum([count for _, count in owners])
        if len(corners):
            TriangleMesh(self._scene, self.corners)

    def ranges(self, origins: Floats, directions: Floats) -> Floats:
        found: Floats = self._scene.run(origins, directions, query="DISTANCE")
        return found

    def first(self, origins: Floats, directions: Floats) -> tuple[Floats, str]:
        """The triangle that one ray meets, and its owner."""
        at = self._scene.run(origins, directions)[0]
        return self.corners[at], self._names[np.searchsorted(self._ends, at, "right")] if self._names else ""


class Surfaces:
    def __init__(self, *parts: Triangles) -> None:
        self._parts = [part for part in parts if len(part.corners)]

    def ranges(self, origins: Point | Floats, directions: Floats) -> Floats:
        """Metres along each of (N, 3) unit directions to the first surface; huge where there is none."""
        rays = np.full(directions.shape, origins, np.float32), directions.astype(np.float32)
        found = np.full(len(directions), 2 * _FAR)
        for part in self._parts:
            found = np.minimum(found, part.ranges(*rays))
        return found

    def hit(self, origin: Point, direction: Point) -> Point | None:
        length = self.ranges(origin, np.array([direction]))[0]
        return as_point(np.add(origin, np.multiply(direction, length))) if length < _FAR else None

    def owner(self, origin: Point, direction: Point) -> str:
        """The object that the ray meets first; empty if it meets scenery or nothing."""
        return self._first(origin, direction)[1] if self.hit(origin, direction) else ""

    def normal(self, origin: Point, direction: Point) -> Floats:
        """Of the surface that the ray is known to meet, on the side that it comes from."""
        a, b, c = self._first(origin, direction)[0].astype(float)
        normal = unit(np.cross(b - a, c - a))
        return -normal if normal @ direction > 0 else normal

    def _first(self, origin: Point, direction: Point) -> tuple[Floats, str]:
        ray = np.array([origin], np.float32), np.array([direction], np.float32)
        return min(self._parts, key=lambda part: float(part.ranges(*ray)[0])).first(*ray)

    def footing(self, origin: Point, direction: Point) -> Point | None:
        """As `hit`, but from a wall or a ceiling it drops to the floor on this side."""
        if (point := self.hit(origin, direction)) is None:
            return None
        normal = self.normal(origin, direction)
        if normal[1] >= _LEVEL and point[1] < origin[1]:
            return point
        return self.below(as_point(point + normal * 0.5)) or point

    def below(self, point: Point) -> Point | None:
        return self.hit(point, _DOWN)

    def draped(self, points: Floats, rise: float) -> Floats:
        """(N, 3) points, each on the surface under the place `rise` above it, if there is one near."""
        drops = self.ranges(points + np.array([0, rise, 0]), np.full(points.shape, _DOWN))
        laid = points.astype(float)
        laid[:, 1] += np.where(drops < 3 * rise, rise - drops, 0)
        return laid

    def hides(self, eye: Point, points: Floats) -> Bools:
        offsets = points - eye
        clear = np.linalg.norm(offsets, axis=1) * 0.98 - _IN_FRONT
        return np.asarray(self.ranges(eye, unit(offsets)) < clear)
