"""The editor's own view. It passes through walls, and is never saved with the site."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from vrguide.editor.surfaces import Surfaces
from vrguide.frame import NEAR, field_of_view
from vrguide.space import (
    FARTHEST,
    Floats,
    Point,
    Pose,
    as_point,
    flat_distance,
    rotate,
    unit,
    yaw_pitch_rotation,
)

_STEEPEST = math.radians(89.5)
_CLEAR_OF_WALLS, _AIM_ABOVE = 0.4, 0.5
_TURNS = np.array([0, *(side * step for step in range(1, 8) for side in (1, -1)), 8]) * math.pi / 8
_PITCHES = (0.55, 0.38, 0.22)
# What else should be in sight, so that the view is not through a doorway or from behind a beam.
_SURROUNDINGS = np.array([(x, y, z) for x in (-1.2, 0, 1.2) for y in (0, 0.7, 1.4) for z in (-1.2, 0, 1.2)])


@dataclass(frozen=True, slots=True)
class Camera:
    position: Point
    yaw: float = 0.0
    pitch: float = 0.0

    @classmethod
    def aimed(cls, eye: Point, target: Point) -> "Camera":
        yaw = math.atan2(eye[0] - target[0], eye[2] - target[2])
        return cls(eye, yaw).turned(0, math.atan2(target[1] - eye[1], flat_distance(eye, target)))

    @property
    def pose(self) -> Pose:
        return Pose(self.position, yaw_pitch_rotation(self.yaw, self.pitch))

    def turned(self, left: float, up: float) -> "Camera":
        return replace(self, yaw=self.yaw + left, pitch=min(max(self.pitch + up, -_STEEPEST), _STEEPEST))

    def shifted(self, by: ArrayLike) -> "Camera":
        return replace(self, position=as_point(np.clip(np.add(self.position, by), -FARTHEST, FARTHEST)))

    def flown(self, right: float, up: float, ahead: float) -> "Camera":
        """Ahead is where it looks, and up is always up."""
        return self.shifted(np.add(rotate(self.pose.orientation, (right, 0.0, -ahead)), (0, up, 0)))

    def orbited(self, pivot: Point, left: float, up: float) -> "Camera":
        """The pivot stays where it is in the picture."""
        turned = self.turned(left, up)
        offset = rotate(turned.pose.orientation, self.pose.inverse().apply(pivot))
        return replace(turned, position=as_point(np.subtract(pivot, offset)))

    def framing(self, points: ArrayLike, distance: float, surfaces: Surfaces) -> "Camera":
        """Looks down on (N, 3) points from about that far, or as well as walls and ceilings allow."""
        points = np.reshape(points, (-1, 3))
        target = (points.min(axis=0) + points.max(axis=0)) / 2 + (0, _AIM_ABOVE, 0)
        yaws, pitches = (each.ravel() for each in np.meshgrid(self.yaw + _TURNS, _PITCHES))
        ways = np.c_[np.sin(yaws) * np.cos(pitches), np.sin(pitches), np.cos(yaws) * np.cos(pitches)]
        room = np.clip(surfaces.ranges(target, ways) - _CLEAR_OF_WALLS, 0.5, distance)
        lengths = np.r_[room, room * 0.6]
        eyes = target + np.r_[ways, ways] * lengths[:, None]
        wanted = np.r_[points + np.array([0, 0.2, 0]), target + _SURROUNDINGS * distance / 6]
        offsets = (wanted[None] - eyes[:, None]).reshape(-1, 3)
        reached = surfaces.ranges(eyes.repeat(len(wanted), axis=0), unit(offsets))
        clear = (reached > 0.8 * np.linalg.norm(offsets, axis=1)).reshape(len(eyes), -1)
        seen = clear[:, : len(points)].mean(axis=1) + 2 * clear[:, len(points) :].mean(axis=1)
        change = 0.003 * (np.arange(len(eyes)) % len(ways))  # the least of it wins a tie
        return Camera.aimed(
            as_point(eyes[np.argmax(seen + 1.2 * lengths / distance - change)]), as_point(target)
        )


class Sight:
    """Between the site and a picture of it. Pixels count from the window's top left corner."""

    def __init__(self, site_from_eye: Pose, corner: tuple[float, float], size: tuple[int, int]) -> None:
        self.pose, self.corner, self.size = site_from_eye, corner, size
        self.field = field_of_view(*size)
        self.focal = size[1] / 2 / math.tan(self.field.up)  # pixels
        self._middle = np.add(corner, np.divide(size, 2))
        self.eye_from_site = site_from_eye.inverse().matrix()

    def project(self, points: ArrayLike) -> Floats:
        """(N, 3): x and y in pixels, and metres ahead. Those behind have a depth of zero or less."""
        seen = np.reshape(points, (-1, 3)) @ self.eye_from_site[:3, :3].T + self.eye_from_site[:3, 3]
        depth = -seen[:, 2:]
        return np.hstack([self._middle + seen[:, :2] * (1, -1) * self.focal / np.maximum(depth, NEAR), depth])

    def ray(self, x: float, y: float) -> Point:
        """The direction from the eye through that pixel."""
        across, down = (np.array([x, y]) - self._middle) / self.focal
        return as_point(unit(rotate(self.pose.orientation, (across, -down, -1.0))))

    def on_level(self, x: float, y: float, height: float) -> Point | None:
        """Where that pixel's ray meets a level plane, unless that is near the horizon."""
        way, eye = self.ray(x, y), self.pose.position
        if abs(way[1]) < 0.01 or (length := (height - eye[1]) / way[1]) <= 0:
            return None
        return as_point(np.add(eye, np.multiply(way, length)))

    def holds(self, x: float, y: float, margin: float = 0.0) -> bool:
        across, down = x - self.corner[0], y - self.corner[1]
        return margin <= across < self.size[0] - margin and margin <= down < self.size[1] - margin
