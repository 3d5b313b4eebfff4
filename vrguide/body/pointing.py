"""Pointing: the arm goes towards the target, and the solver turns the hand until the finger is on it."""

import math

import numpy as np

from vrguide.bml.timing import Cue
from vrguide.body import arm_pose
from vrguide.body.arms import ArmTrack, Chest, raised
from vrguide.body.curves import clamp, ease, mix
from vrguide.body.footing import left_of, moved, pitched
from vrguide.body.skeleton import Skeleton
from vrguide.body.tracks import LEAST_SHARE, STROKE, STROKE_START
from vrguide.space import Floats, Point

# Directions are measured outward from straight ahead, so negative ones cross the body.
COMFORTABLE = (math.radians(-28), math.radians(102))  # beyond these the feet turn
TURNED_TO = (math.radians(-5), math.radians(82))
POSSIBLE = (math.radians(-40), math.radians(108))  # for the arm, from the chest
HELD_ON = math.radians(50)  # how far past those it stays at its limit
ELEVATIONS = (math.radians(-62), math.radians(68))
STEEP = (math.radians(58), math.radians(84))  # towards the vertical, a target's direction stops mattering
READY_REACH, STROKE_REACH = 0.8, 0.955  # of the arm's length: at the stroke the elbow is bent 35 degrees
ELBOW_DROP = math.radians(11)  # the wrist is below the line of sight, so that the forearm lies along it
FINGER_ROOM = 0.3  # metres from the wrist to a near target
EASIEST = math.radians(28)  # the arm leans this way, where it shows best, and the wrist makes up for it
CHEST_SHARE = 0.1
POINTING_SECONDS = (0.6, 0.22, 0.1, 0.8, 0.85)  # as for a gesture


def pointing_turn(azimuth: float, side: float) -> float:
    """How far the feet turn before the arm of `side` can point at `azimuth` from straight ahead."""
    outward = side * azimuth
    return (
        0.0 if COMFORTABLE[0] <= outward <= COMFORTABLE[1] else side * (outward - clamp(outward, *TURNED_TO))
    )


class PointingArm(ArmTrack):
    def __init__(self, cue: Cue, side: float, target: Point, skeleton: Skeleton, hand: Floats) -> None:
        super().__init__(cue, side, POINTING_SECONDS)
        self.target, self._skeleton = target, skeleton
        self._pose = hand.copy()
        self._pose[[arm_pose.SWIVEL, arm_pose.TWIST]] = np.radians([28, -22])

    def pose(self, time: float, phase: float, chest: Chest) -> Floats:
        target, arm = self.target, self._skeleton.arm
        shoulder = moved(chest.at, chest.yaw, 0.0, self.side * self._skeleton.shoulder[0])
        left = left_of(shoulder, chest.yaw, target)
        ahead = left_of(shoulder, chest.yaw - math.pi / 2, target)
        ahead, up = pitched(ahead, target[1] - shoulder[1], -chest.pitch)
        elevation = math.atan2(up, math.hypot(left, ahead))
        steep = ease((abs(elevation) - STEEP[0]) / (STEEP[1] - STEEP[0]))
        outward = mix(_within_reach(self.side * math.atan2(left, ahead)), EASIEST, steep)
        elevation = clamp(elevation - ELBOW_DROP, *ELEVATIONS)
        unhurried = (time - self._times[int(STROKE_START)]) / (LEAST_SHARE * POINTING_SECONDS[1])
        struck = ease(unhurried if phase >= STROKE else min(phase - STROKE_START, unhurried))
        reach = min(
            mix(READY_REACH, STROKE_REACH, struck),
            max((math.dist(shoulder, target) - FINGER_ROOM) / arm, 0.55),
        )
        turn = CHEST_SHARE * (outward - EASIEST)
        level = reach * math.cos(elevation)

        pose = self._pose.copy()
        outward = mix(outward, EASIEST, 0.2) - turn
        pose[: arm_pose.FORWARD + 1] = (
            level * math.sin(outward),
            reach * math.sin(elevation),
            level * math.cos(outward),
        )
        pose[arm_pose.TURN] = turn
        aim = pose[arm_pose.AIM] = mix(0.6, 1.0, struck)
        pose[arm_pose.AIM_AT : arm_pose.AIM_AT + 3] = aim * target[0], aim * target[1], aim * target[2]
        return raised(pose, chest.clearance)


def _within_reach(outward: float) -> float:
    """Limits a direction without a jump: as a target passes behind him, the arm crosses in front."""
    low, high = POSSIBLE
    past = (outward - high - HELD_ON) % math.tau
    behind = math.tau - (high - low) - 2 * HELD_ON
    if past < behind:
        return mix(high, low, ease(past / behind))
    return clamp(outward, low, high)
