"""Puts together what walking, standing, gazing and gesturing ask of the pelvis, the chest and the head."""

import math

from vrguide.body import arm_pose
from vrguide.body.arms import Chest
from vrguide.body.curves import clamp
from vrguide.body.footing import moved
from vrguide.body.gaze import NECK_TURN, Look
from vrguide.body.idle import Stir
from vrguide.body.skeleton import Skeleton
from vrguide.body.solver import Trunk
from vrguide.body.stride import HIP_SWING, Carriage
from vrguide.space import Floats

STANDING_LEG = 0.999  # of the leg's length, from the ankle up to the hip
CHEST_SWING = math.radians(3.5)  # of yaw in a full step, against the hips
HIP_DROP = 1.9  # radians of roll for each metre that the pelvis is to one side: the free hip sinks
WEIGHT_SHIFT, SWAY = 0.032, 0.007  # metres
BREATH = math.radians(0.6)
HIPS_FOLLOW = 0.2  # share of the chest's turn
BOW_AT_HIPS, BOW_OF_HEAD = 0.45, 1.3
SLIGHT_BOW = math.radians(5)
BOW_BALANCE = 0.16  # metres that the pelvis goes back for each radian of a bow
NECK_LIMIT = NECK_TURN + math.radians(10)


def carried(skeleton: Skeleton, carriage: Carriage, stir: Stir, look: Look) -> tuple[Trunk, Chest]:
    """The trunk before any gesture moves it."""
    standing, yaw = (1 - carriage.pace) * skeleton.size, carriage.yaw
    aside = carriage.sway + standing * (WEIGHT_SHIFT * stir.weight + 0.5 * SWAY * stir.aside)
    height = carriage.y - carriage.sink + skeleton.foot.ankle + STANDING_LEG * skeleton.leg
    pelvis = moved((carriage.x, height, carriage.z), yaw, standing * SWAY * stir.forward, aside)
    roll = HIP_DROP * aside / skeleton.size
    pitch = carriage.lean - BREATH * stir.breath + look.chest[1]
    chest = (yaw + look.chest[0] + CHEST_SWING * carriage.swing, pitch, look.chest[2] - 0.35 * roll)
    trunk = Trunk(
        pelvis,
        (yaw + HIPS_FOLLOW * look.chest[0] - HIP_SWING * carriage.swing, 0.5 * carriage.lean, roll),
        chest,
        (
            look.head[0] + 0.012 * stir.aside,
            0.01 * stir.forward + look.head[1],
            look.head[2] + 0.15 * roll + 0.012 * stir.aside,
        ),
        look.waist,
        look.neck,
    )
    shoulders = (pelvis[0], carriage.y - carriage.sink + skeleton.shoulder[1], pelvis[2])
    return trunk, Chest(shoulders, chest[0], pitch)


def lowered_eyes(left: Floats, right: Floats) -> float:
    """The eyes keep their target through a slight lean, but go down with a real bow."""
    return 2 * max(float(left[arm_pose.BOW] + right[arm_pose.BOW]) - SLIGHT_BOW, 0.0)


def gestured(trunk: Trunk, left: Floats, right: Floats) -> Trunk:
    """Adds what the arms' poses ask of the trunk."""
    left_bow, left_turn, left_tilt = left[arm_pose.BOW : arm_pose.TILT + 1].tolist()
    right_bow, right_turn, right_tilt = right[arm_pose.BOW : arm_pose.TILT + 1].tolist()
    bow, hips = left_bow + right_bow, trunk.hips
    yaw = trunk.chest[0] + left_turn - right_turn
    return Trunk(
        moved(trunk.pelvis, hips[0], -BOW_BALANCE * bow),
        (hips[0], hips[1] + BOW_AT_HIPS * bow, hips[2]),
        (yaw, trunk.chest[1] + bow, trunk.chest[2]),
        (
            clamp(trunk.head[0], yaw - NECK_LIMIT, yaw + NECK_LIMIT),
            trunk.head[1] + BOW_OF_HEAD * bow,
            trunk.head[2] + right_tilt - left_tilt,
        ),
        trunk.waist,
        trunk.neck,
    )
