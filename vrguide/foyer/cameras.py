"""Where a window's camera is when it has left the visitor's eyes. All is in the site."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from vrguide.body import bones
from vrguide.body.skeleton import Skeleton
from vrguide.frame import ActorPose
from vrguide.nav.ground import Ground
from vrguide.space import Point, Pose, as_point, look_at, rotate, wrap_angle, yaw_pitch_rotation

CLEARANCE = 0.25  # metres between the camera and anything solid
NEAREST, FURTHEST = 0.8, 30.0  # of an orbit
RANGE = 400.0  # metres that a flight may go from the visitor, so that the site stays in sight
_IN_THE_MIDDLE = math.radians(12)  # from the line of sight, of someone who is looked at
_CHEST = 0.4  # metres below the eyes
_HEAD = (bones.HEAD, bones.LEFT + bones.EYE, bones.RIGHT + bones.EYE)
_SHRUNK = 1e-3


@dataclass(frozen=True, slots=True)
class Camera:
    """It never rolls."""

    position: Point
    yaw: float
    pitch: float

    @classmethod
    def of(cls, pose: Pose) -> "Camera":
        east, _, south = rotate(pose.orientation, (1.0, 0.0, 0.0))
        return cls(pose.position, math.atan2(-south, east), math.asin(min(max(pose.looking[1], -1.0), 1.0)))

    @classmethod
    def facing(cls, position: Point, direction: Point) -> "Camera":
        return cls.of(look_at(position, along(position, direction, 1.0)))

    @property
    def pose(self) -> Pose:
        return Pose(self.position, yaw_pitch_rotation(self.yaw, self.pitch))

    def towards(self, other: "Camera", share: float) -> "Camera":
        return Camera(
            as_point(np.add(self.position, np.subtract(other.position, self.position) * share)),
            self.yaw + wrap_angle(other.yaw - self.yaw) * share,
            self.pitch + (other.pitch - self.pitch) * share,
        )


def along(start: Point, direction: Point, distance: float) -> Point:
    return as_point(np.add(start, np.multiply(direction, distance)))


def room(ground: Ground, start: Point, direction: Point, wanted: float) -> float:
    """How much of the distance `wanted` the camera can go. `direction` has length 1."""
    hit = ground.ray(start, along(start, direction, wanted + CLEARANCE))
    return wanted if hit is None else min(max(math.dist(start, hit) - CLEARANCE, 0.0), wanted)


def flown(ground: Ground, start: Point, move: Point, visitor: Point) -> Point:
    """Taken one axis at a time, so that the camera slides along walls and the ground."""
    place = start
    for axis, distance in enumerate(move):
        if distance:
            way = as_point(np.eye(3)[axis] * math.copysign(1.0, distance))
            ahead = along(place, way, room(ground, place, way, abs(distance)))
            if math.dist(ahead, visitor) <= max(RANGE, math.dist(place, visitor)):
                place = ahead
    return place


def looked_at(ground: Ground, camera: Camera, eyes: Mapping[str, Point]) -> str | None:
    """Of the people whose `eyes` are given, the one in sight who is nearest the picture's middle."""
    head_from_site = camera.pose.inverse()

    def askew(point: Point) -> float:
        x, y, z = head_from_site.apply(point)
        return math.atan2(math.hypot(x, y), -z)

    off = {name: min(askew((x, y, z)), askew((x, y - _CHEST, z))) for name, (x, y, z) in eyes.items()}
    near = sorted((name for name in off if off[name] < _IN_THE_MIDDLE), key=off.__getitem__)
    return next((name for name in near if ground.ray(camera.position, eyes[name]) is None), None)


def without_head(actor: ActorPose, skeleton: Skeleton) -> ActorPose:
    """Shrinks it to a point, with all that it wears, so that a camera inside it sees out."""
    site_from_joint = actor.site_from_joint.copy()
    head = np.flatnonzero(np.isin(skeleton.drivers, _HEAD))
    site_from_joint[head, :3, :3] *= _SHRUNK
    site_from_joint[head, :3, 3] = site_from_joint[head[:1], :3, 3]
    return replace(actor, site_from_joint=site_from_joint)
