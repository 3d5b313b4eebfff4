"""Compiled: arms that hang free, and what walking, running and jumping do to them."""

import math
from collections.abc import Mapping

import numpy as np

from vrguide.body import arm_pose
from vrguide.body.carriage import Carriage
from vrguide.body.curves import clamp, mix
from vrguide.body.cycle import ARM, ELBOW, wave
from vrguide.body.skeleton import Skeleton
from vrguide.compiled import portable
from vrguide.space import Floats, Point

HANGING_REACH = 0.982  # of the arm's length: the elbow is bent by about 22 degrees
HANGING_BEND, HANGING_AHEAD = 2 * math.acos(HANGING_REACH), math.radians(8)
HAND_ROOM = 0.06  # metres between the wrist and the clothes
ELBOW_LAG, WRIST_LAG = 0.3, 1.6  # radians of the cycle by which they trail their recorded curves
WRIST_GIVE = 0.6  # of the arm's swing
WALKING_BACK, WALKING_BEND = math.radians(6), math.radians(4)  # from the arm at rest
JUMPING_SWING, JUMPING_BEND = math.radians(55), math.radians(40)
RUNNING_ARM = ((0.1, -0.5, 0.22), (-0.13, 0.16, 0.24))  # the wrist's middle place, and its swing forward


def free_arms(skeleton: Skeleton, hands: Mapping[str, Floats]) -> Floats:
    """Poses for `hang_arm`: the left arm and the right at rest, and a runner's hand and elbow."""
    poses = np.array([hands["relaxed"], hands["relaxed"], (hands["relaxed"] + 2 * hands["fist"]) / 3])
    poses[:2, [arm_pose.SWIVEL, arm_pose.TWIST, arm_pose.FLEX]] = np.radians([9, -8, 0])
    poses[2, [arm_pose.SWIVEL, arm_pose.TWIST]] = np.radians([20, 10])
    for pose, girth in zip(poses, skeleton.girth, strict=False):
        pose[arm_pose.OUT] = clamp((girth + HAND_ROOM - skeleton.shoulder[0]) / skeleton.arm, 0.08, 0.35)
    return poses


@portable
def hang_arm(
    pose: Floats, running: Floats, side: float, waves: Floats, carriage: Carriage, chest: Point, breath: float
) -> None:
    """Changes a `pose` at rest. The arm hangs upright against the pitch and the roll of the `chest`."""
    angle, out = HANGING_AHEAD + 0.8 * chest[1], pose[arm_pose.OUT] - side * chest[2]
    down = math.sqrt(HANGING_REACH * HANGING_REACH - out * out)
    pose[arm_pose.OUT], pose[arm_pose.SHRUG] = out, 0.012 * breath
    pose[arm_pose.UP], pose[arm_pose.FORWARD] = -down * math.cos(angle), down * math.sin(angle)
    if carriage.pace or carriage.fling:
        cycle = carriage.cycle + math.pi * (side < 0)
        _swing(pose, waves, carriage, cycle)
        if carriage.run > 0:
            _run(pose, running, carriage.run, cycle)


@portable
def _swing(pose: Floats, waves: Floats, carriage: Carriage, cycle: float) -> None:
    """About the shoulder."""
    onward, fling = carriage.onward, carriage.fling
    out, up, forward = pose[arm_pose.OUT], pose[arm_pose.UP], pose[arm_pose.FORWARD]
    bend = WALKING_BEND * carriage.pace + onward * wave(waves[ELBOW], cycle - ELBOW_LAG)
    bend += JUMPING_BEND * (0.3 * abs(fling) + 0.7 * max(fling, 0.0))
    angle = math.atan2(forward, -up) + onward * wave(waves[ARM], cycle) - WALKING_BACK * carriage.pace
    angle += bend / 2 + JUMPING_SWING * fling
    down = math.sqrt(max(math.cos((HANGING_BEND + bend) / 2) ** 2 - out * out, 0.0))
    pose[arm_pose.UP], pose[arm_pose.FORWARD] = -down * math.cos(angle), down * math.sin(angle)
    pose[arm_pose.DEVIATION] += WRIST_GIVE * onward * wave(waves[ARM], cycle - WRIST_LAG)


@portable
def _run(pose: Floats, running: Floats, share: float, cycle: float) -> None:
    (middle, swing), ahead = RUNNING_ARM, -math.cos(cycle + 0.4)  # furthest as the other foot leaves
    for place in range(arm_pose.SIZE):
        goal = middle[place] + ahead * swing[place] if place <= arm_pose.FORWARD else running[place]
        pose[place] = mix(pose[place], goal, share)
