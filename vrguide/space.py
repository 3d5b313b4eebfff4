"""Vectors, rotations and poses. Metres and radians; +X east, +Y up, -Z north; quaternions are xyzw.

A yaw turns about +Y, anticlockwise seen from above. At yaw 0 a character faces +Z and a head or camera -Z.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vrguide.records import record

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Point: TypeAlias = tuple[float, float, float]
Quaternion: TypeAlias = tuple[float, float, float, float]

FARTHEST = 1e5  # from a site's origin, along any axis; beyond it float32 cannot place a foot
ORIGIN: Point = (0.0, 0.0, 0.0)
NO_ROTATION: Quaternion = (0.0, 0.0, 0.0, 1.0)


def as_point(values: ArrayLike) -> Point:
    x, y, z = np.asarray(values, dtype=float).tolist()
    return x, y, z


def unit(vectors: ArrayLike) -> Floats:
    """Normalises along the last axis. A zero vector stays zero."""
    array = np.asarray(vectors, dtype=float)
    result: Floats = array / np.maximum(np.linalg.norm(array, axis=-1, keepdims=True), 1e-12)
    return result


def flat_distance(a: Point, b: Point) -> float:
    """Distance on the map, whatever the heights."""
    return math.hypot(a[0] - b[0], a[2] - b[2])


def yaw_towards(origin: Point, target: Point) -> float:
    """The yaw at which a character at `origin` faces `target`."""
    return math.atan2(target[0] - origin[0], target[2] - origin[2])


def wrap_angle(angle: float) -> float:
    """The same direction, between -pi and pi."""
    return (angle + math.pi) % math.tau - math.pi


def yaw_pitch_rotation(yaw: float, pitch: float = 0.0) -> Quaternion:
    """Turns about +Y, then about the turned +X. A positive pitch raises -Z."""
    sy, cy, sp, cp = math.sin(yaw / 2), math.cos(yaw / 2), math.sin(pitch / 2), math.cos(pitch / 2)
    return cy * sp, sy * cp, -sy * sp, cy * cp


def compose(outer: Quaternion, inner: Quaternion) -> Quaternion:
    """The rotation that applies `inner`, then `outer`."""
    ax, ay, az, aw = outer
    bx, by, bz, bw = inner
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def compose_all(outer: ArrayLike, inner: ArrayLike) -> Floats:
    """`compose` for (..., 4) arrays."""
    parts: Any = [np.moveaxis(np.asarray(each, dtype=float), -1, 0) for each in (outer, inner)]
    return np.stack(compose(*parts), axis=-1)


def rotate(rotation: Quaternion, vector: Point) -> Point:
    x, y, z, w = rotation
    vx, vy, vz = vector
    tx, ty, tz = 2 * (y * vz - z * vy), 2 * (z * vx - x * vz), 2 * (x * vy - y * vx)
    return vx + w * tx + y * tz - z * ty, vy + w * ty + z * tx - x * tz, vz + w * tz + x * ty - y * tx


def rotation_matrices(rotations: ArrayLike) -> Floats:
    """(..., 4) unit quaternions to (..., 3, 3) matrices."""
    x, y, z, w = np.moveaxis(np.asarray(rotations, dtype=float), -1, 0)
    return np.stack(_matrix_entries(x, y, z, w), axis=-1).reshape(*np.shape(x), 3, 3)


def _matrix_entries(x: float, y: float, z: float, w: float) -> list[float]:
    """Row by row. Arrays serve as well as numbers."""
    return [
        *(1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
        *(2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
        *(2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)),
    ]


@record
class Pose:
    """A rigid transform. `a_from_b @ b_from_c` is `a_from_c`."""

    position: Point = ORIGIN
    orientation: Quaternion = NO_ROTATION

    def __matmul__(self, inner: "Pose") -> "Pose":
        return Pose(self.apply(inner.position), compose(self.orientation, inner.orientation))

    def apply(self, point: Point) -> Point:
        x, y, z = rotate(self.orientation, point)
        return x + self.position[0], y + self.position[1], z + self.position[2]

    def inverse(self) -> "Pose":
        x, y, z, w = self.orientation
        back = (-x, -y, -z, w)
        px, py, pz = rotate(back, self.position)
        return Pose((-px, -py, -pz), back)

    def matrix(self) -> Floats:
        """(4, 4), for column vectors."""
        turn, (x, y, z) = _matrix_entries(*map(float, self.orientation)), self.position
        return np.array([(*turn[:3], x), (*turn[3:6], y), (*turn[6:], z), (0.0, 0.0, 0.0, 1.0)])

    @property
    def looking(self) -> Point:
        """The direction in which a head or camera with this pose looks."""
        return rotate(self.orientation, (0.0, 0.0, -1.0))


def head_yaw(head: Pose) -> float:
    """Taken from the line through the ears, which is steady even when she looks straight down."""
    east, _, south = rotate(head.orientation, (1.0, 0.0, 0.0))
    return math.atan2(-south, east)


def look_at(eye: Point, target: Point) -> Pose:
    """An upright head or camera at `eye` that looks at `target`."""
    pitch = math.atan2(target[1] - eye[1], flat_distance(eye, target))
    return Pose(eye, yaw_pitch_rotation(yaw_towards(target, eye), pitch))
