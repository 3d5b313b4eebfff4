"""A hand round a handle: where the handle lies in it, how the fingers close, and the arm that gets it there.

A grip's frame has its origin in the middle of the fist, +Y along the handle towards the thumb, and +Z the way
that the knuckles point.
"""

import math
from dataclasses import dataclass

import numpy as np

from vrguide.body import arm_pose, bones
from vrguide.body.arm_pose import DEVIATIONS, FLEXES, TWISTS
from vrguide.body.arm_solver import pose_arm
from vrguide.body.curves import clamp, mix
from vrguide.body.links import point_of, turn_of
from vrguide.body.rotations import (
    about,
    add,
    angled,
    compose,
    cross,
    dot,
    from_axes,
    inverse,
    resized,
    rotate,
)
from vrguide.body.skeleton import Skeleton
from vrguide.compiled import compiled
from vrguide.space import Floats, Point, Pose, Quaternion, as_point

SLANT = math.radians(22)  # a handle lies across the palm from the heel to the first finger
FLESH = 0.14  # of the palm's length: from the knuckles' joints to the skin of the palm
FINGERS = slice(arm_pose.THUMB_IN, arm_pose.SPREAD + 1)
# The thumb's three angles, the four curls and the spread, round radii of 0.12 and 0.4 of the palm's length.
_THIN = np.array([*np.radians([20, 56, 24]), 0.66, 0.76, 0.82, 0.86, 0.0])
_THICK = np.array([*np.radians([-6, 66, 20]), 0.36, 0.42, 0.44, 0.42, 0.02])
OPENED = np.array([*np.radians([-12, 48, 6]), 0.12, 0.15, 0.19, 0.22, 0.06])
TOUCHING = np.array([*np.radians([8, 34, 10]), 0.0, 0.3, 0.45, 0.55, 0.0])


@dataclass(frozen=True, slots=True)
class Grip:
    prop_from_grip: Pose
    radius: float

    @property
    def along(self) -> Point:
        return rotate(self.prop_from_grip.orientation, (0.0, 1.0, 0.0))


class Fist:
    """The measures of one hand, in its own bone's space."""

    def __init__(self, skeleton: Skeleton, side: float) -> None:
        self.side, self.first = side, bones.LEFT if side > 0 else bones.RIGHT
        offsets = skeleton.offsets[self.first :]
        knuckles = (offsets[bones.INDEX] + offsets[bones.LITTLE]) / 2
        self._knuckles, self.palm = as_point(knuckles), float(np.linalg.norm(knuckles))
        self.fingertip = as_point(
            offsets[bones.INDEX] + offsets[bones.INDEX + 1] + 2 * offsets[bones.INDEX + 2]
        )
        if self.palm < 0.08 * skeleton.arm:  # the model has no fingers
            self.palm = 0.17 * skeleton.arm
            self._knuckles, self.fingertip = (side * self.palm, 0.0, 0.0), (1.9 * side * self.palm, 0.0, 0.0)
        sine, cosine = math.sin(SLANT), math.cos(SLANT)
        self.hand_from_grip = squared((side * sine, 0.0, cosine), (side * cosine, 0.0, -sine))

    def middle(self, radius: float) -> Point:
        """Of a handle that it holds."""
        x, y, z = self._knuckles
        return x - self.side * 0.05 * self.palm, y - FLESH * self.palm - radius, z

    def closed(self, radius: float) -> Floats:
        """The `FINGERS` of an arm's pose."""
        fingers: Floats = _THIN + (_THICK - _THIN) * clamp((radius / self.palm - 0.12) / 0.28, 0.0, 1.3)
        return fingers


def squared(along: Point, knuckles: Point) -> Quaternion:
    """A grip's frame, with `knuckles` made square to the handle."""
    across = cross(along, knuckles)
    if dot(across, across) < 1e-9:
        across = cross(along, (along[1] + 0.3, along[2] - 0.5, along[0] + 0.7))
    return from_axes(resized(across, 1.0), resized(along, 1.0))


def between(first: Quaternion, last: Quaternion, share: float) -> Quaternion:
    """The shorter way round."""
    sign = math.copysign(1.0, sum(a * b for a, b in zip(first, last, strict=True)))
    x, y, z, w = (mix(a, sign * b, share) for a, b in zip(first, last, strict=True))
    size = math.hypot(x, y, z, w)
    return x / size, y / size, z / size, w / size


@compiled
def turn_hand(posed: Floats, first: int, side: float, turn: Quaternion, pose: Floats) -> None:
    """Sets the wrist of `pose` to give the hand that `turn` in the site, as far as a wrist can."""
    wrist = compose(inverse(turn_of(posed, first + bones.LOWER_ARM)), turn)
    twist = (-2 * math.atan2(wrist[0], wrist[3]) + math.pi) % math.tau - math.pi
    twist = min(max(twist, TWISTS[0]), TWISTS[1])
    x, y, z = rotate(compose(angled(0.0, twist, 0.0), wrist), (side, 0.0, 0.0))  # along the hand
    pose[arm_pose.TWIST] = twist
    pose[arm_pose.FLEX] = min(max(math.atan2(-y, math.hypot(x, z)), FLEXES[0]), FLEXES[1])
    pose[arm_pose.DEVIATION] = min(max(math.atan2(z, max(side * x, 0.3)), DEVIATIONS[0]), DEVIATIONS[1])


@compiled
def move_hand(
    posed: Floats, first: int, side: float, arm: float, point: Point, to: Point, pose: Floats
) -> None:
    """Moves the wrist of `pose` by as much as a `point` of the hand, as `posed`, is off its goal."""
    hand = first + bones.HAND
    at = add((posed[hand, 0], posed[hand, 1], posed[hand, 2]), rotate(turn_of(posed, hand), point), 1.0)
    x, y, z = rotate(inverse(turn_of(posed, bones.UPPER_CHEST)), add(to, at, -1.0))
    wrist = add((pose[arm_pose.OUT], pose[arm_pose.UP], pose[arm_pose.FORWARD]), (side * x, y, z), 1 / arm)
    if dot(wrist, wrist) > 1:
        wrist = resized(wrist, 1.0)
    pose[arm_pose.OUT], pose[arm_pose.UP], pose[arm_pose.FORWARD] = wrist


def warm_up() -> None:
    """Loads the machine code that handling props calls, so that no frame has to."""
    posed, pose, way = np.ones((len(bones.NAMES), 7)), np.zeros(arm_pose.SIZE), (0.0, 1.0, 0.0)
    turn = compose(inverse(squared(way, way)), angled(0.0, 0.0, 0.0))
    pose_arm(np.ones((len(bones.NAMES), 3)), posed, bones.LEFT, 1.0, np.ones(3), pose + 1)
    turn_hand(posed, bones.LEFT, 1.0, compose(turn_of(posed, 0), about(point_of(posed, 0), 0.0)), pose)
    move_hand(posed, bones.LEFT, 1.0, 1.0, rotate(turn, way), add(way, way, 1.0), pose)
