"""A prop in a hand: how the arm carries it, and how it lies there."""

import math

import numpy as np

from vrguide.body import arm_pose
from vrguide.body.curves import ease
from vrguide.body.grips import FINGERS, Fist, Grip, between
from vrguide.body.props import PropState
from vrguide.body.rotations import add, angled, compose, inverse, rotate
from vrguide.space import Floats, Point, Pose, Quaternion

SHIFTING = 0.55  # seconds in which a prop settles into the hand, from how it was picked up
LIFTING = 0.25  # and before that, in which it is lifted clear
RAISED = (0.1, -0.45, 0.56)  # the wrist's place
STEADY_SWING = 0.12  # share of its swing that an arm with a cup keeps
HANGING_CLEAR = 0.2  # arm lengths further out, so that a bucket clears the leg
LADEN_REACH = 0.965
_WRIST = [arm_pose.SWIVEL, arm_pose.TWIST, arm_pose.FLEX, arm_pose.DEVIATION]
_WRISTS = {"low": (12, -8, 4, -16), "raised": (12, 2, -10, 16), "hanging": (9, 0, 0, 0)}


class Hold:
    def __init__(self, prop: PropState, fist: Fist, grip: Grip) -> None:
        self.prop, self.fist, self.grip = prop, fist, grip
        self.middle, self.fingers = fist.middle(grip.radius), fist.closed(grip.radius)
        self._hangs, self._wrist = prop.shape.carry == "hanging", np.radians(_WRISTS[prop.shape.carry])
        # The prop's turn is kept against its carrier: the hand, or for one that hangs the way that he faces.
        east, _, south = grip.along
        self._turn = compose(fist.hand_from_grip, inverse(grip.prop_from_grip.orientation))
        if self._hangs:
            self._turn = angled(-math.atan2(east, south), 0.0, 0.0)
        self._taken: tuple[Quaternion, Point] = self._turn, grip.prop_from_grip.position
        self._shifts_at = -math.inf

    def take(self, site_from_prop: Pose, hand: Pose, yaw: float, until: float) -> None:
        """It stays just as it is in the hand `until` that time."""
        turn = compose(inverse(self._carrier(hand, yaw)), site_from_prop.orientation)
        self._taken = turn, site_from_prop.inverse().apply(hand.apply(self.middle))
        self._shifts_at = until + LIFTING

    def pose(
        self, time: float, hand: Pose, yaw: float, goals: list[tuple[Quaternion, Quaternion, float]]
    ) -> Pose:
        """`site_from_prop`. A goal is a turn of the hand, one of the prop, and how far that counts."""
        shifted, (turn, point) = ease((time - self._shifts_at) / SHIFTING), self._taken
        point = add(point, add(self.grip.prop_from_grip.position, point, -1.0), shifted)
        turn = between(turn, self._turn, shifted)
        for of_hand, of_prop, share in goals:
            turn = between(turn, compose(inverse(self._carrier(Pose(point, of_hand), yaw)), of_prop), share)
        turn = compose(self._carrier(hand, yaw), turn)
        for _, of_prop, share in goals:  # the fingers make up for what the wrist cannot do
            turn = between(turn, of_prop, share**4)
        return Pose(add(hand.apply(self.middle), rotate(turn, point), -1.0), turn)

    def carrying(self, hanging: Floats) -> Floats:
        """The arm's pose, from that of an empty one."""
        pose, carry = hanging.copy(), self.prop.shape.carry
        pose[_WRIST], pose[FINGERS] = self._wrist, self.fingers
        if carry == "raised":
            pose[: arm_pose.FORWARD + 1] = RAISED
            pose[arm_pose.FORWARD] += STEADY_SWING * hanging[arm_pose.FORWARD]
        else:
            pose[arm_pose.OUT] += HANGING_CLEAR if self._hangs else 0.03
            pose[arm_pose.FORWARD] *= 0.4 if self._hangs else 0.7
            pose[: arm_pose.FORWARD + 1] *= LADEN_REACH / math.hypot(*pose[: arm_pose.FORWARD + 1].tolist())
        return pose

    def _carrier(self, hand: Pose, yaw: float) -> Quaternion:
        return angled(yaw, 0.0, 0.0) if self._hangs else hand.orientation
